// Commands that choose pair potentials. The styles and their settings come from the physics layer's registry.

#include <optional>
#include <utility>

#include "lockstep/model/pair_terms.hpp"
#include "lockstep/numerics/expression.hpp"
#include "lockstep/physics/pair/tabulated.hpp"
#include "lockstep/script/pairs/commands.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// Null for `none`.
const StyleInfo* parse_pair_name(Arguments& arguments, bool is_part) {
  Names names;
  for (const StyleInfo& style : pair_styles()) {
    if (!is_part || style.form != PairForm::hybrid) names.push_back(style.name);
    if (!style.other_name.empty()) names.push_back(style.other_name);
  }
  if (!is_part) names.emplace_back("none");
  return find_style(pair_styles(),
                    names[arguments.index_among(is_part ? "pair sub-style" : "pair style", names, true)]);
}

std::string parse_pair_formula(Arguments& arguments) {
  std::string text = arguments.word("the formula");
  if (text.find(kSomeNumber) != std::string::npos) return text;
  try {
    const Expression checked(text, "r");
  } catch (const Error& error) {
    throw SyntaxError(error.what());
  }
  return text;
}

PairField parse_pair_settings(Arguments& arguments, const StyleInfo& style) {
  PairField field;
  field.style = style.name;
  if (style.form == PairForm::table) {
    field.settings.push_back(static_cast<double>(arguments.index_among("table style", {"lookup", "linear", "spline"})));
    field.settings.push_back(
        static_cast<double>(arguments.integer("the number of points", 2, TableStyle::kMostPoints)));
    return field;
  }
  if (style.form == PairForm::formula) field.formula = parse_pair_formula(arguments);
  for (const Coefficient& setting : style.settings) {
    if (setting.role != Role::plain && setting.role != Role::inner_cutoff) continue;
    const bool has_sign = style.form != PairForm::dpd && setting.role == Role::plain;
    field.settings.push_back(has_sign ? arguments.real(setting.name) : arguments.non_negative(setting.name));
  }
  if (style.has_cutoff) field.cutoff = arguments.non_negative("the cutoff");
  const Role last = style.settings.empty() ? Role::plain : style.settings.back().role;
  if (last == Role::seed) field.settings.push_back(arguments.count("the seed"));
  if (last == Role::coulomb_cutoff)
    field.settings.push_back(is_number_next(arguments) ? arguments.non_negative("the Coulomb cutoff") : field.cutoff);
  return field;
}

/// Returns whether `zero` is told to pass over coefficients that were meant for another style.
bool parse_zero_options(Arguments& arguments) {
  const bool nocoeff = arguments.accept("nocoeff");
  // `full` asks for a kind of list, which cannot change a result.
  return arguments.accept("full") ? nocoeff || arguments.accept("nocoeff") : nocoeff;
}

/// Naming the same style again keeps its coefficients, and gives them all the new cutoffs.
void choose_pair_style(PairField& field, const PairField& chosen) {
  const bool is_same = field.style == chosen.style && field.formula == chosen.formula && !chosen.style.empty();
  if (!is_same || !chosen.parts.empty()) {
    field = chosen;
    return;
  }
  field.cutoff = chosen.cutoff;
  field.settings = chosen.settings;
  const StyleInfo& style = style_of(field);
  if (!style.has_cutoff) return;
  for (auto& [types, pair] : field.coefficients) {
    pair.cutoff = field.cutoff;
    if (!style.coefficients.empty() && style.coefficients.back().role != Role::plain)
      pair.values.back() = field.settings.back();
  }
}

struct PairChanges {
  std::optional<bool> shift;
  std::optional<bool> tail;
  std::optional<Mixing> mixing;

  void apply(PairField& field) const {
    field.shift = shift.value_or(field.shift);
    field.tail = tail.value_or(field.tail);
    field.mixing = mixing.value_or(field.mixing);
    for (PairField& part : field.parts) apply(part);
  }
};

}  // namespace

bool is_number_next(const Arguments& arguments) {
  const std::string_view word = arguments.peek();
  return !word.empty() && word.find_first_not_of("0123456789+-.,eEdD\x01") == std::string_view::npos &&
         word.find_first_of("eEdD") != 0;
}

Action parse_pair_style(Arguments& arguments) {
  const StyleInfo* const style = parse_pair_name(arguments, false);
  PairField chosen = style != nullptr ? parse_pair_settings(arguments, *style) : PairField();
  const bool nocoeff = chosen.style == "zero" && parse_zero_options(arguments);
  while (style != nullptr && style->form == PairForm::hybrid && (chosen.parts.empty() || !arguments.empty())) {
    chosen.parts.push_back(parse_pair_settings(arguments, *parse_pair_name(arguments, true)));
    if (chosen.parts.back().style == "zero" && parse_zero_options(arguments))
      throw SyntaxError("`nocoeff` is not supported within a hybrid");
  }
  return [=](Session& session) {
    choose_pair_style(session.workspace.edit().force_field.pair, chosen);
    session.workspace.skips_pair_coefficients = nocoeff;
  };
}

Action parse_pair_modify(Arguments& arguments) {
  const StyleInfo* const part = arguments.accept("pair") ? parse_pair_name(arguments, true) : nullptr;
  const int instance = part != nullptr && is_number_next(arguments) ? arguments.count("the sub-style's number") : 0;
  PairChanges changes;
  do {
    const std::string_view keyword = arguments.keyword({"shift", "tail", "mix"});
    if (keyword == "shift") changes.shift = arguments.yes_or_no(keyword);
    if (keyword == "tail") changes.tail = arguments.yes_or_no(keyword);
    if (keyword == "mix") {
      changes.mixing =
          static_cast<Mixing>(arguments.index_among("mixing rule", {"geometric", "arithmetic", "sixthpower"}));
    }
  } while (!arguments.empty());
  return [=](Session& session) {
    const PairField& present = session.workspace.definition().force_field.pair;
    if (present.style.empty()) throw Error("there is no pair style to modify; put `pair_style` first");
    if (part != nullptr && present.parts.empty()) throw Error("`pair_modify pair` is for the sub-styles of a hybrid");
    const int place = part != nullptr ? find_part(present, part->name, instance) : 0;
    PairField& field = session.workspace.edit().force_field.pair;
    changes.apply(part != nullptr ? field.parts[place] : field);
  };
}

}  // namespace lockstep::script
