#include "lockstep/model/force_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep {
namespace {

double cube(double x) { return x * x * x; }

double mix_lengths(Mixing mixing, double a, double b) {
  if (a == b) return a;
  switch (mixing) {
    case Mixing::geometric:
      return std::sqrt(a * b);
    case Mixing::arithmetic:
      return 0.5 * (a + b);
    case Mixing::sixth_power:
      break;
  }
  return math::cbrt(std::sqrt(0.5 * (cube(a * a) + cube(b * b))));
}

/// The sixth-power rule weakens the mixed energy of types whose sizes differ.
double size_mismatch(Mixing mixing, double a, double b) {
  return mixing != Mixing::sixth_power || a == b ? 1 : 2 * cube(a * b) / (cube(a * a) + cube(b * b));
}

bool is_size(const Coefficient& kind) {
  return kind.mixes_as == MixesAs::length || kind.mixes_as == MixesAs::inverse_area;
}

double as_length(const Coefficient& kind, double value) {
  return kind.mixes_as == MixesAs::inverse_area ? 1 / std::sqrt(std::abs(value)) : value;
}

double mix(Mixing mixing, const Coefficient& kind, double a, double b, double mismatch) {
  if (is_size(kind)) {
    const double length = mix_lengths(mixing, as_length(kind, a), as_length(kind, b));
    return kind.mixes_as == MixesAs::length ? length : (a < 0 && b < 0 ? -1 : 1) / (length * length);
  }
  if (kind.mixes_as == MixesAs::mean) return 0.5 * (a + b);
  if (kind.mixes_as == MixesAs::signed_energy)
    return (a < 0 || b < 0 ? -mismatch : mismatch) * std::sqrt(std::abs(a * b));
  return std::sqrt(a * b) * mismatch;
}

}  // namespace

PairCoefficients PairField::between(int type_i, int type_j) const {
  const auto [low, high] = std::minmax(type_i, type_j);
  if (const auto set = coefficients.find({low, high}); set != coefficients.end()) return set->second;

  const StyleInfo* info = find_style(pair_styles(), style);
  if (low != high && style == "eam") return {{between(low, low).values.at(0), between(high, high).values.at(0)}};
  const bool mixes = low != high && info != nullptr && std::ranges::none_of(info->coefficients, [](const auto& c) {
                       return c.mixes_as == MixesAs::never;
                     });
  if (!mixes)
    throw Error(
        fmt::format("the pair coefficients of atom types {} {} are not set: give them with pair_coeff", low, high));

  const PairCoefficients a = between(low, low);
  const PairCoefficients b = between(high, high);
  const auto kinds = info->coefficients;
  const auto size = static_cast<std::size_t>(std::ranges::find_if(kinds, is_size) - kinds.begin());
  const auto size_of = [&](const PairCoefficients& pair) { return as_length(kinds[size], pair.values.at(size)); };
  const double mismatch = size < kinds.size() ? size_mismatch(mixing, size_of(a), size_of(b)) : 1;

  PairCoefficients mixed{.values = {}, .cutoff = mix_lengths(mixing, a.cutoff, b.cutoff)};
  for (std::size_t k = 0; k < kinds.size(); ++k)
    mixed.values.push_back(mix(mixing, kinds[k], a.values.at(k), b.values.at(k), mismatch));
  return mixed;
}

GroupMask Exclusions::groups_named() const {
  GroupMask named = 0;
  for (const auto& [first, second] : groups) named |= first | second;
  for (const GroupMask group : within_molecules) named |= group;
  for (const GroupMask group : between_molecules) named |= group;
  return named;
}

}  // namespace lockstep
