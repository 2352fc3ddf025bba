#include "lockstep/model/coefficients.hpp"

#include <fmt/core.h>

#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep {
namespace {

const StyleInfo& chosen_style(std::span<const StyleInfo> styles, std::string_view name, std::string_view kind) {
  if (const StyleInfo* style = find_style(styles, name)) return *style;
  throw Error(fmt::format("{0} coefficients need a style; put a `{0}_style` command first", kind));
}

[[noreturn]] void refuse_count(const StyleInfo& style, std::string_view optional, std::size_t given) {
  std::string names;
  for (const Coefficient& coefficient : style.coefficients) names += fmt::format("{} ", coefficient.name);
  names += optional;
  if (names.ends_with(' ')) names.pop_back();
  throw Error(fmt::format("after the types, style {} takes `{}`, but the line has {} number{}", style.name, names,
                          given, given == 1 ? "" : "s"));
}

}  // namespace

PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers) {
  const StyleInfo& style = chosen_style(pair_styles(), field.style, "pair");
  const std::size_t count = style.coefficients.size();
  if (numbers.size() != count && numbers.size() != count + 1) refuse_count(style, "[cutoff]", numbers.size());
  const std::span<const double> values = numbers.first(count);
  const double cutoff = numbers.size() > count ? numbers.back() : field.cutoff;
  if (cutoff < 0) throw Error("the cutoff must not be negative");
  return {{values.begin(), values.end()}, cutoff};
}

std::vector<double> bond_coefficients_from(const BondField& field, std::span<const double> numbers) {
  const StyleInfo& style = chosen_style(bond_styles(), field.style, "bond");
  // A bond without a force may still state a length, which nothing here reads.
  if (style.coefficients.empty() && numbers.size() == 1) return {};
  if (numbers.size() != style.coefficients.size()) {
    refuse_count(style, style.coefficients.empty() ? "[length]" : "", numbers.size());
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace lockstep
