#include "lockstep/model/coefficients.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  for (const Coefficient& coefficient : style.coefficients) {
    if (!coefficient.is_switch) names += fmt::format("{} ", coefficient.name);
  }
  names += optional;
  if (!style.switch_name().empty()) names += fmt::format(" [{}]", style.switch_name());
  if (names.ends_with(' ')) names.pop_back();
  throw Error(fmt::format("after the types, style {} takes `{}`, but the line has {} number{}", style.name, names,
                          given, given == 1 ? "" : "s"));
}

std::size_t count_numbers(const StyleInfo& style) {
  return style.coefficients.size() - (style.switch_name().empty() ? 0 : 1);
}

}  // namespace

PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers,
                                        std::string_view last_word) {
  const StyleInfo& style = chosen_style(pair_styles(), field.style, "pair");
  if (!last_word.empty() && last_word != style.switch_name())
    throw Error(fmt::format("style {} does not take `{}`", style.name, last_word));
  const std::size_t count = count_numbers(style);
  if (numbers.size() != count && numbers.size() != count + 1) refuse_count(style, "[cutoff]", numbers.size());
  const std::span<const double> values = numbers.first(count);
  PairCoefficients pair{{values.begin(), values.end()}, numbers.size() > count ? numbers.back() : field.cutoff};
  if (count < style.coefficients.size()) pair.values.push_back(last_word.empty() ? 0 : 1);
  if (pair.cutoff < 0) throw Error("the cutoff must not be negative");
  if (const std::string_view fault = style.fault(pair.values, pair.cutoff); !fault.empty())
    throw Error(std::string(fault));
  return pair;
}

bool is_pair_switch(std::string_view word) {
  return !word.empty() &&
         std::ranges::any_of(pair_styles(), [&](const StyleInfo& style) { return style.switch_name() == word; });
}

std::string pair_coefficient_words(const PairField& field, const PairCoefficients& pair, bool with_cutoff) {
  const StyleInfo& style = chosen_style(pair_styles(), field.style, "pair");
  const std::size_t count = count_numbers(style);
  const bool has_switch = count < style.coefficients.size();
  std::string words;
  for (std::size_t k = 0; k < count; ++k) words += fmt::format(" {}", pair.values.at(k));
  // The cutoff of such a style is part of its formula.
  if (with_cutoff || has_switch) words += fmt::format(" {}", pair.cutoff);
  if (has_switch && pair.values.at(count) != 0) words += fmt::format(" {}", style.switch_name());
  return words;
}

}  // namespace lockstep
