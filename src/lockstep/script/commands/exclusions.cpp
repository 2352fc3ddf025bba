#include "lockstep/script/commands/exclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Weights = std::array<double, 3>;

Weights parse_weights(Arguments& arguments) {
  Weights weights{};
  for (double& weight : weights) {
    weight = arguments.real("a weight");
    if (weight < 0 || weight > 1) throw SyntaxError(fmt::format("a weight must be from 0 to 1, not {}", weight));
  }
  return weights;
}

using ExclusionChange = std::function<void(const Workspace&, Exclusions&)>;

/// Scripts that loop give the same rule again and again.
template <class Rule>
void add_once(std::vector<Rule>& rules, const Rule& rule) {
  if (std::ranges::find(rules, rule) == rules.end()) rules.push_back(rule);
}

ExclusionChange parse_exclusion(Arguments& arguments) {
  const std::string_view kind =
      arguments.one_of("kind of exclusion", {"type", "group", "molecule/intra", "molecule/inter", "none"});
  if (kind == "none") return [](const Workspace& /*workspace*/, Exclusions& exclusions) { exclusions = {}; };
  if (kind == "type") {
    const std::pair types{arguments.count("an atom type"), arguments.count("an atom type")};
    return [=](const Workspace& workspace, Exclusions& exclusions) {
      if (workspace.has_box) workspace.require_atom_type(std::max(types.first, types.second));
      add_once(exclusions.types, types);
    };
  }
  const std::string group = arguments.word("the group");
  if (kind == "group") {
    const std::string second = arguments.word("the second group");
    return [=](const Workspace& workspace, Exclusions& exclusions) {
      add_once(exclusions.groups, std::pair{workspace.groups.find(group), workspace.groups.find(second)});
    };
  }
  const auto rules = kind == "molecule/intra" ? &Exclusions::within_molecules : &Exclusions::between_molecules;
  return [=](const Workspace& workspace, Exclusions& exclusions) {
    workspace.require_bonds();
    add_once(exclusions.*rules, workspace.groups.find(group));
  };
}

/// These shape LAMMPS's lists. Ours never miss a pair, so they cannot change a result.
void pass_over_hint(Arguments& arguments, std::string_view keyword) {
  if (keyword == "check" || keyword == "once" || keyword == "cluster") {
    arguments.yes_or_no(keyword);
  } else if (keyword == "include") {
    if (arguments.accept("all")) return;
    throw SyntaxError("`include` is supported only with the group `all`; use `exclude group` instead");
  } else if (keyword.starts_with("collection")) {
    for (int left = arguments.count("the number of collections"); left > 0; --left) arguments.word("a collection");
  } else {
    arguments.non_negative(keyword);
  }
}

}  // namespace

Action parse_special_bonds(Arguments& arguments) {
  Weights weights{};
  Weights coulomb{};
  bool needs_angle = false;
  bool needs_dihedral = false;
  do {
    const std::string_view keyword =
        arguments.keyword({"lj", "lj/coul", "coul", "amber", "charmm", "dreiding", "fene", "angle", "dihedral"});
    if (keyword == "amber") {
      weights = {0, 0, 0.5};
      coulomb = {0, 0, 5.0 / 6};
    }
    if (keyword == "charmm") weights = coulomb = {0, 0, 0};
    if (keyword == "dreiding") weights = coulomb = {0, 0, 1};
    if (keyword == "fene") weights = coulomb = {0, 1, 1};
    if (keyword == "angle") needs_angle = arguments.yes_or_no(keyword);
    if (keyword == "dihedral") needs_dihedral = arguments.yes_or_no(keyword);
    if (keyword == "lj") weights = parse_weights(arguments);
    if (keyword == "coul") coulomb = parse_weights(arguments);
    if (keyword == "lj/coul") weights = coulomb = parse_weights(arguments);
  } while (!arguments.empty());
  return [=](Session& session) {
    const ForceField& present = session.workspace.definition().force_field;
    if (weights == present.special_weights && coulomb == present.coulomb_weights &&
        needs_angle == present.special_needs_angle && needs_dihedral == present.special_needs_dihedral)
      return;
    ForceField& field = session.workspace.edit().force_field;
    field.special_weights = weights;
    field.coulomb_weights = coulomb;
    field.special_needs_angle = needs_angle;
    field.special_needs_dihedral = needs_dihedral;
  };
}

Action parse_neigh_modify(Arguments& arguments) {
  std::vector<ExclusionChange> changes;
  do {
    const std::string_view keyword =
        arguments.keyword({"delay", "every", "check", "once", "cluster", "page", "one", "binsize", "collection/type",
                           "collection/interval", "include", "exclude"});
    if (keyword == "exclude") {
      changes.push_back(parse_exclusion(arguments));
    } else {
      pass_over_hint(arguments, keyword);
    }
  } while (!arguments.empty());
  return [=](Session& session) {
    Workspace& workspace = session.workspace;
    Exclusions exclusions = workspace.definition().force_field.exclusions;
    for (const ExclusionChange& change : changes) change(workspace, exclusions);
    if (exclusions != workspace.definition().force_field.exclusions)
      workspace.edit().force_field.exclusions = exclusions;
  };
}

}  // namespace lockstep::script
