#include "lockstep/script/check/stand_ins.hpp"

#include <algorithm>
#include <array>

#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// As fractions of the box, and in no one plane.
constexpr std::array<Vec3<double>, 4> kStandInPlaces{
    {{0.1, 0.15, 0.2}, {0.85, 0.3, 0.55}, {0.35, 0.9, 0.4}, {0.6, 0.55, 0.9}}};

GroupMask every_group(const Groups& groups) {
  GroupMask all = 0;
  for (const std::string& name : groups.names()) all |= name.empty() ? 0 : groups.find(name);
  return all;
}

System without_atoms(const System& from) {
  System system;
  system.units = from.units;
  system.box = from.box;
  system.masses = from.masses;
  if (!from.spheres.empty()) system.spheres = {from.spheres.front()};
  system.bond_types = from.bond_types;
  system.angle_types = from.angle_types;
  system.dihedral_types = from.dihedral_types;
  system.improper_types = from.improper_types;
  system.force_field = from.force_field;
  return system;
}

}  // namespace

void remove_atoms(Workspace& workspace) {
  System& system = workspace.edit();
  system.atoms = {};
  for_each_link_list(system, [](auto& links) { links.clear(); });
}

void use_stand_in_atoms(Workspace& workspace) {
  const GroupMask groups = every_group(workspace.groups);
  const Atoms& present = workspace.definition().atoms;
  if (present.size() == kStandInPlaces.size() && workspace.definition().bonds.empty() &&
      std::ranges::all_of(present, [&](const Atom& atom) { return atom.groups == groups; }))
    return;
  remove_atoms(workspace);
  System& system = workspace.edit();
  for (const Vec3<double>& place : kStandInPlaces) {
    Atom atom{.id = static_cast<AtomId>(system.atoms.size() + 1), .molecule = 1, .groups = groups};
    for (int axis = 0; axis < system.box.dimension; ++axis) {
      atom.position[axis] = system.box.lo[axis] + place[axis] * system.box.length(axis);
      atom.velocity[axis] = place[axis] - 0.5;
    }
    system.atoms.push_back(atom);
  }
  for (auto& [name, column] : system.columns) column.resize(system.atoms.size());
}

void use_stand_in_box(Workspace& workspace) {
  constexpr int kTypes = 8;
  System& system = workspace.edit();
  system.box.lo = {-10, -10, -10};
  system.box.hi = {10, 10, 10};
  open_box(system.box);
  io::set_types(system, {.atom = kTypes}, workspace.atom_style);
  workspace.has_box = true;
}

void copy_definitions(const Session& from, Session& to) {
  to.files = from.files;
  to.variables = from.variables;
  to.environment = from.environment;
  const Workspace& old = from.workspace;
  Workspace& workspace = to.workspace;
  workspace.edit() = without_atoms(old.definition());
  workspace.has_box = old.has_box;
  workspace.atom_style = old.atom_style;
  workspace.skips_pair_coefficients = old.skips_pair_coefficients;
  workspace.skips_bond_coefficients = old.skips_bond_coefficients;
  workspace.skips_angle_coefficients = old.skips_angle_coefficients;
  workspace.skips_dihedral_coefficients = old.skips_dihedral_coefficients;
  workspace.skips_improper_coefficients = old.skips_improper_coefficients;
  workspace.lattice = old.lattice;
  workspace.regions = old.regions;
  workspace.templates = old.templates;
  workspace.groups = old.groups;
  workspace.thermo = old.thermo;
  workspace.set_timestep(old.simulation.timestep());
  workspace.reset_step(old.simulation.step());
}

void forget(Session& session, const std::string& topic) {
  Workspace& workspace = session.workspace;
  const auto is_meant = [&](std::string_view kind, std::string_view id) {
    return topic.starts_with(kind) && may_match(topic, topic_of(kind, id));
  };
  const auto erase_from = [&](auto& table, std::string_view kind) {
    if (topic.starts_with(kind)) std::erase_if(table, [&](const auto& entry) { return is_meant(kind, entry.first); });
  };
  for (const std::string_view name : topic.starts_with("variable") ? keys_of(session.variables.table()) : Names()) {
    if (is_meant("variable", name)) session.variables.remove(std::string(name));
  }
  erase_from(workspace.regions, "region");
  erase_from(workspace.templates, "molecule template");
  erase_from(workspace.outputs.dumps, "dump");
  for (const auto& fix : std::vector(workspace.fixes)) {
    if (!is_meant("fix", fix->id())) continue;
    fix->remove(session);
    std::erase(workspace.fixes, fix);
  }
  std::erase_if(workspace.computes, [&](const auto& compute) { return is_meant("compute", compute->id()); });
}

}  // namespace lockstep::script
