#include "lockstep/model/coefficients.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/model/pair_terms.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/expression.hpp"

namespace lockstep {
namespace {

/// That of the coefficient that goes with the cutoff, which is the last; plain if there is none.
Role second_cutoff(const StyleInfo& style) {
  return style.coefficients.empty() ? Role::plain : style.coefficients.back().role;
}

/// Those that every line must have.
std::size_t count_numbers(const StyleInfo& style) {
  return style.coefficients.size() - (style.switch_name().empty() && second_cutoff(style) == Role::plain ? 0 : 1);
}

[[noreturn]] void refuse_count(const StyleInfo& style, std::size_t given) {
  std::string names;
  for (const Coefficient& coefficient : style.coefficients.first(count_numbers(style)))
    names += fmt::format("{} ", coefficient.name);
  const Role second = second_cutoff(style);
  if (second == Role::inner_cutoff) names += "[inner cutoff]";
  if (second == Role::coulomb_cutoff) names += "[cutoff [coulomb_cutoff]]";
  if (second == Role::plain && style.has_cutoff) names += "[cutoff]";
  if (!style.switch_name().empty()) names += fmt::format(" [{}]", style.switch_name());
  if (names.ends_with(' ')) names.pop_back();
  throw Error(fmt::format("after the types, style {} takes `{}`, but the line has {} number{}", style.name, names,
                          given, given == 1 ? "" : "s"));
}

}  // namespace

PairCoefficients pair_coefficients_from(const PairField& field, std::span<const double> numbers,
                                        std::string_view last_word) {
  const StyleInfo& style = style_of(field);
  if (!last_word.empty() && last_word != style.switch_name())
    throw Error(fmt::format("style {} does not take `{}`", style.name, last_word));
  const std::size_t count = count_numbers(style);
  const Role second = second_cutoff(style);
  const std::size_t most = count + (style.has_cutoff ? 1 : 0) + (second != Role::plain ? 1 : 0);
  if (numbers.size() < count || numbers.size() > most || (second == Role::inner_cutoff && numbers.size() == count + 1))
    refuse_count(style, numbers.size());
  const std::span<const double> cutoffs = numbers.subspan(count);
  if (std::any_of(cutoffs.begin(), cutoffs.end(), [](double cutoff) { return cutoff < 0; }))
    throw Error("the cutoff must not be negative");
  PairCoefficients pair{{numbers.begin(), cutoffs.begin()}, field.cutoff};
  const bool is_inner = second == Role::inner_cutoff;
  if (!cutoffs.empty()) pair.cutoff = is_inner ? cutoffs.back() : cutoffs.front();
  if (second != Role::plain)
    pair.values.push_back(cutoffs.empty() ? field.settings.back() : (is_inner ? cutoffs.front() : cutoffs.back()));
  if (!style.switch_name().empty()) pair.values.push_back(last_word.empty() ? 0 : 1);
  if (const std::string_view fault = style.fault(pair.values, pair.cutoff); !fault.empty())
    throw Error(std::string(fault));
  return pair;
}

bool is_pair_switch(std::string_view word) {
  return !word.empty() &&
         std::ranges::any_of(pair_styles(), [&](const StyleInfo& style) { return style.switch_name() == word; });
}

bool has_coefficient_rows(const PairField& field) {
  const PairForm form = field.style.empty() ? PairForm::simple : style_of(field).form;
  return form != PairForm::eam && form != PairForm::table && form != PairForm::hybrid;
}

std::string pair_coefficient_words(const PairField& field, const PairCoefficients& pair, bool with_cutoff) {
  const StyleInfo& style = style_of(field);
  if (!has_coefficient_rows(field)) throw Error(fmt::format("style {} has no rows of coefficients", style.name));
  std::string words;
  if (style.form == PairForm::formula) {
    const std::vector<std::string> names = Expression(field.formula, "r").names();
    for (std::size_t k = 0; k < names.size(); ++k) words += fmt::format(" {}={}", names[k], pair.values.at(k));
    return with_cutoff ? fmt::format("{} {}", words, pair.cutoff) : words;
  }
  const std::size_t count = count_numbers(style);
  const bool has_switch = !style.switch_name().empty();
  for (std::size_t k = 0; k < count; ++k) words += fmt::format(" {}", pair.values.at(k));
  const Role second = with_cutoff ? second_cutoff(style) : Role::plain;
  if (second == Role::inner_cutoff) words += fmt::format(" {}", pair.values.at(count));
  // The cutoff of a style with a switch is part of its formula.
  if ((with_cutoff && style.has_cutoff) || has_switch) words += fmt::format(" {}", pair.cutoff);
  if (second == Role::coulomb_cutoff) words += fmt::format(" {}", pair.values.at(count));
  if (has_switch && pair.values.at(count) != 0) words += fmt::format(" {}", style.switch_name());
  return words;
}

}  // namespace lockstep
