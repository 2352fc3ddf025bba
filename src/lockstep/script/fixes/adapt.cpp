#include <fmt/core.h>

#include <algorithm>

#include "lockstep/model/pair_terms.hpp"
#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

struct ChangeWords {
  Adapt::Target target = Adapt::Target::pair;
  const StyleInfo* style = nullptr;
  int coefficient = 0;
  TypeRange first_types = {};
  TypeRange second_types = {};
  Value value = {};
  int instance = 0;  ///< of a sub-style that a hybrid repeats

  Adapt::Change bound(const Binder& binder) const {
    const System& system = binder.session.workspace.definition();
    const bool is_pair = target == Adapt::Target::pair;
    const std::string& present = is_pair ? system.force_field.pair.style : system.force_field.bond.style;
    const bool is_hybrid = is_pair && !system.force_field.pair.parts.empty();
    const int part = is_hybrid && binder.has_variables ? find_part(system.force_field.pair, style->name, instance) : 0;
    if (binder.has_variables && !is_hybrid && find_style(is_pair ? pair_styles() : bond_styles(), present) != style) {
      throw Error(fmt::format("fix adapt changes the {} style {}, which is not the present one",
                              is_pair ? "pair" : "bond", style->name));
    }
    const auto within = [&](const TypeRange& range) {
      return is_pair ? range.within(system.atom_types(), "atom type") : range.within(system.bond_types, "bond type");
    };
    return {target, coefficient, within(first_types), within(second_types), binder.parameter(value), part};
  }
};

ChangeWords parse_change(Arguments& arguments, bool is_pair) {
  const std::span<const StyleInfo> styles = is_pair ? pair_styles() : bond_styles();
  const std::string word = arguments.word("the style");
  const std::size_t colon = is_pair ? word.find(':') : std::string::npos;
  const std::vector<std::string> halves{word.substr(0, colon), word.substr(colon + 1)};
  Arguments style(halves, "STYLE[:N]");
  ChangeWords words{is_pair ? Adapt::Target::pair : Adapt::Target::bond,
                    &styles[style.index_among("style", names_in(styles), true)]};
  if (colon != std::string::npos) words.instance = style.count("the sub-style's number");
  Names names;
  for (const Coefficient& coefficient : words.style->coefficients) {
    if (!coefficient.adapt_name.empty()) names.push_back(coefficient.adapt_name);
  }
  if (names.empty()) throw SyntaxError(fmt::format("fix adapt can change no coefficient of {}", words.style->name));
  const auto all = words.style->coefficients;
  words.coefficient = static_cast<int>(
      std::ranges::find(all, arguments.one_of("coefficient to adapt", names), &Coefficient::adapt_name) - all.begin());
  words.first_types = arguments.type_range("the types");
  if (is_pair) words.second_types = arguments.type_range("the second types");
  words.value = Value::parse(arguments, "the variable");
  if (words.value.variable.empty()) throw SyntaxError("fix adapt takes its values from a variable, as v_name");
  return words;
}

FixMaker parse_adapt(Arguments& arguments) {
  Adapt adapt{.every = arguments.steps("the interval"), .changes = {}};
  std::vector<ChangeWords> changes;
  do {
    const std::string_view keyword = arguments.keyword({"pair", "bond", "scale", "reset"});
    if (keyword == "scale" || keyword == "reset") {
      (keyword == "scale" ? adapt.scales : adapt.resets) = arguments.yes_or_no(keyword);
    } else {
      changes.push_back(parse_change(arguments, keyword == "pair"));
    }
  } while (!arguments.empty());
  if (changes.empty()) throw SyntaxError("fix adapt needs `pair` or `bond`");
  return engine_fix({}, [=](const Binder& binder) {
    Adapt style = adapt;
    for (const ChangeWords& change : changes) style.changes.push_back(change.bound(binder));
    return style;
  });
}

constexpr FixSyntax kAdaptStyles[] = {
    {"adapt",
     "N pair STYLE[:N] COEFFICIENT TYPES TYPES v_name | bond STYLE COEFFICIENT TYPES v_name ... [scale|reset yes|no]",
     parse_adapt},
};

}  // namespace

std::vector<FixSyntax> adapt_fix_styles() { return joined(kAdaptStyles); }

}  // namespace lockstep::script
