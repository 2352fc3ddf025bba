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
  bool needs_angle = false;
  bool needs_dihedral = false;
  do {
    const std::string_view keyword =
        arguments.keyword({"lj", "lj/coul", "coul", "amber", "charmm", "dreiding", "fene", "angle", "dihedral"});
    if (keyword == "amber") weights = {0, 0, 0.5};
    if (keyword == "charmm") weights = {0, 0, 0};
    if (keyword == "dreiding") weights = {0, 0, 1};
    if (keyword == "fene") weights = {0, 1, 1};
    if (keyword == "angle") needs_angle = arguments.yes_or_no(keyword);
    if (keyword == "dihedral") needs_dihedral = arguments.yes_or_no(keyword);
    if (keyword.starts_with("lj")) weights = parse_weights(arguments);
    // No supported pair style has a Coulomb term for these to act on.
    if (keyword == "coul") parse_weights(arguments);
  } while (!arguments.empty());
  // No system has dihedrals, so no pair is the two ends of one.
  if (needs_dihedral) weights[2] = 1;
  return [=](Session& session) {
    const ForceField& present = session.workspace.definition().force_field;
    if (weights == present.special_weights && needs_angle == present.special_needs_angle) return;
    ForceField& field = session.workspace.edit().force_field;
    field.special_weights = weights;
    field.special_needs_angle = needs_angle;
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
