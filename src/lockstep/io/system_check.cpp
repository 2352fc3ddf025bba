#include "lockstep/io/system_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/io/potentials/pair_lines.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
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
  require(box.is_triclinic || !box.is_tilted(), "tilts");
  check_tilts(box);
}

void check_atoms(const System& system) {
  require(is_type(system.atom_types(), kMostAtomTypes), "number of atom types");
  require(std::ranges::all_of(system.masses, [](double mass) { return mass >= 0; }), "masses");
  AtomId previous = 0;
  for (const Atom& atom : system.atoms.each()) {
    require(atom.id > previous, "atom ids");
    require(is_type(atom.type, system.atom_types()), "atom types");
    require((atom.groups & kGroupAll) != 0, "groups");
    require(atom.sphere == 0 || atom.sphere < system.spheres.size(), "spheres");
    previous = atom.id;
  }
  for (const Sphere& sphere : system.spheres) require(sphere.radius >= 0 && sphere.mass > 0, "spheres");
  for (const auto& [name, column] : system.columns) require(column.size() <= system.atoms.size(), "columns");
}

void check_links(const System& system, const IdIndex& ids, LinkKind kind) {
  const int types = system.types_of(kind);
  const std::string what = fmt::format("{}s", name_of(kind));
  require(types >= 0 && types <= kMostBondTypes, what);
  const auto check = [&](const auto& link, bool may_be_removed) {
    require(is_type(link.type, types) || (may_be_removed && link.type == 0), what);
    LinkAtoms atoms{};
    AtomId* id = atoms.data();
    for (const auto end : listed_ends_of(link)) {
      require(ids.find(link.*end).has_value(), what);
      *id++ = link.*end;
    }
    require_distinct(kind, atoms);
  };
  visit_links(system, kind, [&](const auto& active, const auto& idle) {
    for (const auto& link : active.each()) check(link, false);
    for (const auto& link : idle.each()) check(link, kind == LinkKind::bond);
  });
  check_link_field(kind, system.force_field.of(kind), types);
}

void check_force_field(const System& system) {
  const ForceField& forces = system.force_field;
  const auto is_pair = [&](const std::pair<int, int>& types) {
    return is_type(types.first, system.atom_types()) && is_type(types.second, system.atom_types());
  };
  check_pair_field(forces.pair, system.atom_types());
  require(std::ranges::all_of(forces.exclusions.types, is_pair), "exclusions");
}

}  // namespace

void check_system(const System& system) {
  check_box(system.box);
  check_atoms(system);
  const IdIndex ids = IdIndex::of(system.atoms);
  for (const LinkKind kind : kLinkKinds) check_links(system, ids, kind);
  check_force_field(system);
}

}  // namespace lockstep::io
