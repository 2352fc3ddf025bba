// Commands that choose pair potentials. The styles and their coefficients come from the physics layer's registry.
#include <algorithm>
#include <utility>

#include "lockstep/model/coefficients.hpp"
#include "lockstep/physics/style_info.hpp"
#include "lockstep/script/commands/exclusions.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// Null for `none`.
const StyleInfo* parse_style(Arguments& arguments, std::string_view what, std::span<const StyleInfo> styles) {
  Names names = names_in(styles);
  for (const StyleInfo& style : styles) {
    if (!style.other_name.empty()) names.push_back(style.other_name);
  }
  names.emplace_back("none");
  return find_style(styles, names[arguments.index_among(what, names, true)]);
}

/// A style without coefficients can be told to pass over those that were meant for another.
bool accept_nocoeff(Arguments& arguments, const StyleInfo* style) {
  return style != nullptr && style->coefficients.empty() && arguments.accept("nocoeff");
}

std::vector<double> parse_coefficients(Arguments& arguments, bool ends_at_switch = false) {
  std::vector<double> numbers;
  while (!arguments.empty() && !(ends_at_switch && is_pair_switch(arguments.peek())))
    numbers.push_back(arguments.real("a coefficient"));
  return numbers;
}

Action parse_pair_style(Arguments& arguments) {
  const StyleInfo* const style = parse_style(arguments, "pair style", pair_styles());
  const std::string name(style != nullptr ? style->name : "");
  std::vector<double> settings;
  for (const Coefficient& setting : style != nullptr ? style->settings : std::span<const Coefficient>())
    settings.push_back(arguments.real(setting.name));
  const double cutoff = style != nullptr ? arguments.non_negative("the cutoff") : 0;
  bool nocoeff = accept_nocoeff(arguments, style);
  // `full` asks for a kind of list, which cannot change a result.
  if (name == "zero" && arguments.accept("full")) nocoeff = nocoeff || arguments.accept("nocoeff");
  return [=](Session& session) {
    PairField& field = session.workspace.edit().force_field.pair;
    // Naming the same style again keeps its coefficients, and gives them all the new cutoff.
    if (field.style != name) field = PairField();
    field.style = name;
    field.cutoff = cutoff;
    field.settings = settings;
    for (auto& [types, pair] : field.coefficients) pair.cutoff = cutoff;
    session.workspace.skips_pair_coefficients = nocoeff;
  };
}

Action parse_pair_coeff(Arguments& arguments) {
  TypeRange first = arguments.type_range("the first atom type");
  TypeRange second = arguments.type_range("the second atom type");
  if (first.last == first.first && second.last == second.first && first.first > second.first) std::swap(first, second);
  const std::vector<double> numbers = parse_coefficients(arguments, true);
  const std::string last_word = arguments.empty() ? "" : arguments.word("a switch");
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const System& system = workspace.definition();
    const PairCoefficients pair = workspace.skips_pair_coefficients
                                      ? pair_coefficients_from(system.force_field.pair, {})
                                      : pair_coefficients_from(system.force_field.pair, numbers, last_word);
    const auto [i_first, i_last] = first.within(system.atom_types(), "atom type");
    const auto [j_first, j_last] = second.within(system.atom_types(), "atom type");
    if (i_first > j_last) throw Error("the ranges hold no pair of types I <= J; swap them");
    PairField& field = workspace.edit().force_field.pair;
    for (int i = i_first; i <= i_last; ++i) {
      for (int j = std::max(i, j_first); j <= j_last; ++j) field.coefficients[{i, j}] = pair;
    }
  };
}

Action parse_pair_modify(Arguments& arguments) {
  std::optional<bool> shift;
  std::optional<bool> tail;
  std::optional<Mixing> mixing;
  do {
    const std::string_view keyword = arguments.keyword({"shift", "tail", "mix"});
    if (keyword == "shift") shift = arguments.yes_or_no(keyword);
    if (keyword == "tail") tail = arguments.yes_or_no(keyword);
    if (keyword == "mix") {
      mixing = static_cast<Mixing>(arguments.index_among("mixing rule", {"geometric", "arithmetic", "sixthpower"}));
    }
  } while (!arguments.empty());
  return [=](Session& session) {
    if (session.workspace.definition().force_field.pair.style.empty()) {
      throw Error("there is no pair style to modify; put `pair_style` first");
    }
    PairField& field = session.workspace.edit().force_field.pair;
    field.shift = shift.value_or(field.shift);
    field.tail = tail.value_or(field.tail);
    field.mixing = mixing.value_or(field.mixing);
  };
}

constexpr Command kForceFieldCommands[] = {
    {"neigh_modify",
     "[delay|every|page|one|binsize N] [check|once|cluster yes|no] [collection/type|collection/interval N VALUE...] "
     "[include all] [exclude type TYPE TYPE | group GROUP GROUP | molecule/intra|molecule/inter GROUP | none]",
     parse_neigh_modify},
    {"pair_style", "STYLE CUTOFF | yukawa KAPPA CUTOFF | zero CUTOFF [nocoeff] [full] | none", parse_pair_style},
    {"pair_coeff", "TYPES TYPES COEFFICIENT... [CUTOFF] [wca]", parse_pair_coeff},
    {"pair_modify", "[shift yes|no] [tail yes|no] [mix geometric|arithmetic|sixthpower]", parse_pair_modify},
};

}  // namespace

std::vector<Command> force_field_commands() { return joined(kForceFieldCommands, link_commands()); }

}  // namespace lockstep::script
