#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/io/formats/readers.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/renumber.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

AtomStyle least_style(const System& system, const AtomBodies& bodies) {
  const bool has_charge = std::ranges::any_of(system.atoms, [](const Atom& atom) { return atom.charge != 0; });
  const bool has_molecule = std::ranges::any_of(system.atoms, [](const Atom& atom) { return atom.molecule != 0; });
  AtomStyle linked = has_molecule || system.bond_types > 0 ? AtomStyle::bond : AtomStyle::atomic;
  if (system.angle_types > 0) linked = AtomStyle::angle;
  if (system.dihedral_types > 0 || system.improper_types > 0) linked = AtomStyle::molecular;
  if (linked != AtomStyle::atomic) return has_charge ? AtomStyle::full : linked;
  if (has_charge) return AtomStyle::charge;
  return bodies.diameters.empty() ? AtomStyle::atomic : AtomStyle::sphere;
}

void fit_to_style(Configuration& configuration) {
  const AtomStyle style = configuration.atom_style;
  for (const LinkKind kind : kLinkKinds) {
    if (configuration.system.types_of(kind) > 0) require_links(style, kind);
  }
  const auto warn = [&](Content content) {
    for (const std::string& loss : losses(configuration, fmt::format("atom style {}", name_of(style)), {content})) {
      configuration.warnings.push_back(loss);
    }
  };
  if (!has_charges(style)) warn(Content::charges);
  if (!has_molecules(style)) warn(Content::molecules);
  for (Atom& atom : configuration.system.atoms) {
    if (!has_charges(style)) atom.charge = 0;
    if (!has_molecules(style)) atom.molecule = 0;
  }
}

void set_masses_by_type(const AtomBodies& bodies, Configuration& configuration) {
  System& system = configuration.system;
  if (!bodies.diameters.empty()) {
    configuration.warnings.push_back(
        fmt::format("atom style {} cannot hold the diameters", name_of(configuration.atom_style)));
  }
  if (bodies.masses.empty()) return;
  bool are_uneven = false;
  for (std::size_t index = 0; index < system.atoms.size(); ++index) {
    double& mass = system.masses[system.atoms[index].type - 1];
    if (mass == 0) mass = bodies.masses[index];
    are_uneven = are_uneven || mass != bodies.masses[index];
  }
  // A data file has the masses of all types or of none.
  std::ranges::replace(system.masses, 0.0, 1.0);
  if (are_uneven) configuration.warnings.emplace_back("atoms of one type differ in mass; all get that of the first");
}

void set_bodies(const AtomBodies& bodies, Configuration& configuration) {
  if (std::ranges::any_of(bodies.masses, [](double mass) { return !(mass > 0); }))
    throw Error("a mass is not positive");
  if (std::ranges::any_of(bodies.diameters, [](double size) { return size < 0; }))
    throw Error("a diameter is negative");
  if (configuration.atom_style != AtomStyle::sphere) return set_masses_by_type(bodies, configuration);
  std::vector<Sphere> spheres(configuration.system.atoms.size());
  for (std::size_t index = 0; index < spheres.size(); ++index) {
    Sphere& sphere = spheres[index];
    if (!bodies.diameters.empty()) sphere.radius = bodies.diameters[index] / 2;
    sphere.mass = bodies.masses.empty() ? mass_at_density(sphere.radius, 1) : bodies.masses[index];
  }
  set_spheres(configuration.system, spheres);
}

void flatten(System& system) {
  Box& box = system.box;
  box.lo[2] = -0.5;
  box.hi[2] = 0.5;
  box.faces[2] = {Face::periodic, Face::periodic};
  for (const Atom& atom : system.atoms) {
    if (atom.position[2] == 0 && atom.velocity[2] == 0) continue;
    throw Error(fmt::format("in two dimensions z and vz must be 0, and those of atom {} are not", atom.id));
  }
}

/// Files of molecules often have atoms beyond the faces that are not periodic.
void widen_open_axes(Configuration& configuration) {
  Box& box = configuration.system.box;
  const Box before = box;
  for (const Atom& atom : configuration.system.atoms) {
    if (!box.has_lost(atom.position)) continue;
    if (box.is_tilted()) throw Error(fmt::format("atom {} lies beyond a face that is not periodic", atom.id));
    for (int axis = 0; axis < 3; ++axis) {
      if (box.is_periodic(axis)) continue;
      if (atom.position[axis] < box.lo[axis]) box.lo[axis] = atom.position[axis] - 0.5;
      if (atom.position[axis] >= box.hi[axis]) box.hi[axis] = atom.position[axis] + 0.5;
    }
  }
  if (box.lo == before.lo && box.hi == before.hi) return;
  configuration.warnings.emplace_back("the box is widened to hold the atoms where it is not periodic");
}

void assemble_unnamed(const AtomBodies& bodies, const ConfigurationReading& how, Configuration& configuration) {
  System& system = configuration.system;
  int types = std::max({1, system.atom_types(), static_cast<int>(configuration.type_names.size())});
  for (const Atom& atom : system.atoms) types = std::max(types, atom.type);
  if (types > kMostAtomTypes) throw Error(fmt::format("it has more than {} atom types", kMostAtomTypes));
  system.masses.assign(types, 0);
  configuration.atom_style = how.atom_style.value_or(least_style(system, bodies));
  fit_to_style(configuration);
  set_bodies(bodies, configuration);
  if (const std::optional<AtomId> twin = sort_atoms(system))
    throw Error(fmt::format("two atoms have the id {}", *twin));
  system.box.dimension = how.dimension.value_or(system.box.dimension);
  if (system.box.dimension == 2) flatten(system);
  system.box.is_triclinic = system.box.is_triclinic || system.box.is_tilted();
  open_box(system.box);
  wrap_atoms(system);
  widen_open_axes(configuration);
  open_box(system.box);
}

}  // namespace

void assemble(const std::string& path, const AtomBodies& bodies, const ConfigurationReading& how,
              Configuration& configuration) {
  try {
    assemble_unnamed(bodies, how, configuration);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

std::int64_t chosen_frame(const std::string& path, std::int64_t frames, const ConfigurationReading& how,
                          Configuration& configuration) {
  configuration.frames_in_file = frames;
  if (frames == 0) throw Error(fmt::format("`{}` has no frames", path));
  if (how.frame >= -frames && how.frame < frames) return how.frame < 0 ? frames + how.frame : how.frame;
  throw Error(fmt::format("`{}` has no frame {}; its frames are 0 to {}", path, how.frame, frames - 1));
}

Units chosen_units(std::string_view name, const ConfigurationReading& how) {
  const std::span<const Units> known = unit_systems();
  const auto named = std::ranges::find(known, name, &Units::name);
  return how.units.value_or(named != known.end() ? *named : Units{});
}

void warn_of_unread(std::string_view kind, const std::vector<std::string>& names, Configuration& configuration) {
  if (names.empty()) return;
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  configuration.warnings.push_back(fmt::format("these {} are not read: {}", kind, excerpt(list)));
}

}  // namespace lockstep::io
