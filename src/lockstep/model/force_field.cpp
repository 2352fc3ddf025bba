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

}  // namespace

PairCoefficients PairField::between(int type_i, int type_j) const {
  const auto [low, high] = std::minmax(type_i, type_j);
  if (const auto set = coefficients.find({low, high}); set != coefficients.end()) return set->second;

  const StyleInfo* info = find_style(pair_styles(), style);
  const bool mixes = low != high && info != nullptr && std::ranges::none_of(info->coefficients, [](const auto& c) {
                       return c.mixes_as == MixesAs::never;
                     });
  if (!mixes)
    throw Error(
        fmt::format("the pair coefficients of atom types {} {} are not set: give them with pair_coeff", low, high));

  const PairCoefficients a = between(low, low);
  const PairCoefficients b = between(high, high);
  const auto kinds = info->coefficients;
  const auto size =
      static_cast<std::size_t>(std::ranges::find(kinds, MixesAs::length, &Coefficient::mixes_as) - kinds.begin());
  const double mismatch = size < kinds.size() ? size_mismatch(mixing, a.values.at(size), b.values.at(size)) : 1;

  PairCoefficients mixed{.values = {}, .cutoff = mix_lengths(mixing, a.cutoff, b.cutoff)};
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    mixed.values.push_back(kinds[k].mixes_as == MixesAs::length
                               ? mix_lengths(mixing, a.values.at(k), b.values.at(k))
                               : std::sqrt(a.values.at(k) * b.values.at(k)) * mismatch);
  }
  return mixed;
}

}  // namespace lockstep
