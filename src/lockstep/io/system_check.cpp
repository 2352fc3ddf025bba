#include "lockstep/io/system_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/text.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/physics/style_info.hpp"

namespace lockstep::io {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) throw Error(fmt::format("there is a fault in its {}", what));
}

bool is_type(int type, int types) { return type >= 1 && type <= types; }

void check_box(const Box& box) {
  require(box.dimension == 2 || box.dimension == 3, "dimension");
  for (int axis = 0; axis < 3; ++axis) {
    require(box.lo[axis] < box.hi[axis] && box.margin[axis] >= 0 && box.open_reach >= 0, "box");
    require(box.is_periodic(axis) == (box.faces[axis][1] == Face::periodic), "boundaries");
  }
}

void check_atoms(const System& system) {
  require(is_type(system.atom_types(), kMostAtomTypes), "number of atom types");
  require(std::ranges::all_of(system.masses, [](double mass) { return mass >= 0; }), "masses");
  AtomId previous = 0;
  for (const Atom& atom : system.atoms) {
    require(atom.id > previous, "atom ids");
    require(is_type(atom.type, system.atom_types()), "atom types");
    require((atom.groups & kGroupAll) != 0, "groups");
    previous = atom.id;
  }
  for (const auto& [name, column] : system.columns) require(column.size() <= system.atoms.size(), "columns");
}

void check_topology(const System& system) {
  for (const int types : {system.bond_types, system.angle_types}) {
    require(types >= 0 && types <= kMostBondTypes, "number of bond or angle types");
  }
  const auto joins = [&](AtomId first, AtomId second) {
    return first != second && find_atom(system.atoms, first) && find_atom(system.atoms, second);
  };
  for (const Bond& bond : system.bonds) {
    require(is_type(bond.type, system.bond_types) && joins(bond.first, bond.second), "bonds");
  }
  for (const Bond& bond : system.idle_bonds) {
    require((bond.type == 0 || is_type(bond.type, system.bond_types)) && joins(bond.first, bond.second), "bonds");
  }
  for (const auto* const angles : {&system.angles, &system.idle_angles}) {
    for (const Angle& angle : *angles) {
      require(is_type(angle.type, system.angle_types), "angle types");
      require(joins(angle.first, angle.vertex) && joins(angle.vertex, angle.last), "angles");
    }
  }
}

/// Null for no name.
const StyleInfo* known_style(const std::string& name, std::span<const StyleInfo> styles, std::string_view kind) {
  const StyleInfo* const style = find_style(styles, name);
  if (style != nullptr || name.empty()) return style;
  throw Error(fmt::format("this release has no {} style `{}`", kind, excerpt(name)));
}

bool takes(const StyleInfo* style, std::span<const double> values) {
  return style != nullptr && values.size() == style->coefficients.size();
}

void check_bond_field(const BondField& field, int types, std::span<const StyleInfo> styles, std::string_view kind) {
  const StyleInfo* const style = known_style(field.style, styles, kind);
  for (const auto& [type, values] : field.coefficients) {
    require(is_type(type, types) && takes(style, values), "bond or angle coefficients");
  }
}

void check_force_field(const System& system) {
  const ForceField& forces = system.force_field;
  const auto is_pair = [&](const std::pair<int, int>& types) {
    return is_type(types.first, system.atom_types()) && is_type(types.second, system.atom_types());
  };
  const StyleInfo* const style = known_style(forces.pair.style, pair_styles(), "pair");
  require(forces.pair.settings.size() == (style != nullptr ? style->settings.size() : 0), "pair settings");
  for (const auto& [types, pair] : forces.pair.coefficients) {
    require(is_pair(types) && types.first <= types.second && takes(style, pair.values) && pair.cutoff >= 0,
            "pair coefficients");
  }
  require(std::ranges::all_of(forces.exclusions.types, is_pair), "exclusions");
  check_bond_field(forces.bond, system.bond_types, bond_styles(), "bond");
  check_bond_field(forces.angle, system.angle_types, angle_styles(), "angle");
}

}  // namespace

void check_system(const System& system) {
  check_box(system.box);
  check_atoms(system);
  check_topology(system);
  check_force_field(system);
}

}  // namespace lockstep::io
