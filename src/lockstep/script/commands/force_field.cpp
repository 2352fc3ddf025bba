// Commands that choose potentials. The styles and their coefficients come from the physics layer's registry.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lockstep/model/coefficients.hpp"
#include "lockstep/physics/style_info.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// Null for `none`.
const StyleInfo* parse_style(Arguments& arguments, std::string_view what, std::span<const StyleInfo> styles) {
  Names names = names_in(styles);
  names.emplace_back("none");
  const std::size_t index = arguments.index_among(what, names, true);
  return index < styles.size() ? &styles[index] : nullptr;
}

/// A style without coefficients can be told to pass over those that were meant for another.
bool accept_nocoeff(Arguments& arguments, const StyleInfo* style) {
  return style != nullptr && style->coefficients.empty() && arguments.accept("nocoeff");
}

std::vector<double> parse_coefficients(Arguments& arguments) {
  std::vector<double> numbers;
  while (!arguments.empty()) numbers.push_back(arguments.real("a coefficient"));
  return numbers;
}

Action parse_pair_style(Arguments& arguments) {
  const StyleInfo* const style = parse_style(arguments, "pair style", pair_styles());
  const std::string name(style != nullptr ? style->name : "");
  const double cutoff = style != nullptr ? arguments.non_negative("the cutoff") : 0;
  const bool nocoeff = accept_nocoeff(arguments, style);
  return [=](Session& session) {
    PairField& field = session.workspace.edit().force_field.pair;
    // Naming the same style again keeps its coefficients, and gives them all the new cutoff.
    if (field.style != name) field = PairField();
    field.style = name;
    field.cutoff = cutoff;
    for (auto& [types, pair] : field.coefficients) pair.cutoff = cutoff;
    session.workspace.skips_pair_coefficients = nocoeff;
  };
}

Action parse_pair_coeff(Arguments& arguments) {
  TypeRange first = arguments.type_range("the first atom type");
  TypeRange second = arguments.type_range("the second atom type");
  if (first.last == first.first && second.last == second.first && first.first > second.first) std::swap(first, second);
  const std::vector<double> numbers = parse_coefficients(arguments);
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const System& system = workspace.definition();
    const PairCoefficients pair = pair_coefficients_from(
        system.force_field.pair, workspace.skips_pair_coefficients ? std::span<const double>() : numbers);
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

Action parse_bond_style(Arguments& arguments) {
  const StyleInfo* const style = parse_style(arguments, "bond style", bond_styles());
  const bool nocoeff = accept_nocoeff(arguments, style);
  return [=](Session& session) {
    if (style != nullptr) session.workspace.require_bonds();
    session.workspace.edit().force_field.bond = {std::string(style != nullptr ? style->name : ""), {}};
    session.workspace.skips_bond_coefficients = nocoeff;
  };
}

Action parse_bond_coeff(Arguments& arguments) {
  const TypeRange types = arguments.type_range("the bond type");
  const std::vector<double> numbers = parse_coefficients(arguments);
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    const System& system = workspace.definition();
    const std::vector<double> values = bond_coefficients_from(
        system.force_field.bond, workspace.skips_bond_coefficients ? std::span<const double>() : numbers);
    const auto [first, last] = types.within(system.bond_types, "bond type");
    BondField& field = workspace.edit().force_field.bond;
    for (int type = first; type <= last; ++type) field.coefficients[type] = values;
  };
}

using Weights = std::array<double, 3>;

Action parse_special_bonds(Arguments& arguments) {
  Weights weights{};
  do {
    const std::string_view keyword =
        arguments.keyword({"lj", "lj/coul", "coul", "fene", "charmm", "dreiding", "angle", "dihedral"});
    if (keyword == "fene") weights = {0, 1, 1};
    if (keyword == "charmm") weights = {0, 0, 0};
    if (keyword == "dreiding") weights = {0, 0, 1};
    if (keyword == "angle" || keyword == "dihedral") arguments.require_no(keyword);
    if (keyword == "coul" || keyword.starts_with("lj")) {
      const Weights given{arguments.real("a weight"), arguments.real("a weight"), arguments.real("a weight")};
      // No supported atom style has charges for Coulomb weights to act on.
      if (keyword != "coul") weights = given;
    }
  } while (!arguments.empty());
  for (const double weight : weights) {
    if (weight != 0 && weight != 1)
      throw SyntaxError(fmt::format("a weight of {} is not supported, only 0 and 1", weight));
  }
  return [=](Session& session) {
    if (weights == session.workspace.definition().force_field.special_weights) return;
    session.workspace.edit().force_field.special_weights = weights;
  };
}

Action parse_neigh_modify(Arguments& arguments) {
  do {
    const std::string_view keyword =
        arguments.keyword({"delay", "every", "check", "once", "cluster", "page", "one", "binsize"});
    if (keyword == "check" || keyword == "once" || keyword == "cluster") {
      arguments.yes_or_no(keyword);
    } else {
      arguments.non_negative(keyword);
    }
  } while (!arguments.empty());
  return [](Session& /*session*/) {};
}

constexpr Command kCommands[] = {
    {"neigh_modify", "[delay|every|page|one|binsize N] [check|once|cluster yes|no]", parse_neigh_modify},
    {"pair_style", "STYLE CUTOFF | zero CUTOFF [nocoeff] | none", parse_pair_style},
    {"pair_coeff", "TYPES TYPES COEFFICIENT... [CUTOFF]", parse_pair_coeff},
    {"pair_modify", "[shift yes|no] [tail yes|no] [mix geometric|arithmetic|sixthpower]", parse_pair_modify},
    {"bond_style", "STYLE | zero [nocoeff] | none", parse_bond_style},
    {"bond_coeff", "TYPES COEFFICIENT...", parse_bond_coeff},
    {"special_bonds", "[lj|lj/coul|coul W12 W13 W14] [fene|charmm|dreiding]", parse_special_bonds},
};

}  // namespace

std::vector<Command> force_field_commands() { return joined(kCommands); }

}  // namespace lockstep::script
