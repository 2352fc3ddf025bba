#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/model/force_field.hpp"
#include "lockstep/model/long_list.hpp"
#include "lockstep/model/units.hpp"

namespace lockstep {

struct Bond {
  std::int32_t type = 1;  ///< from 1
  AtomId first = 0;
  AtomId second = 0;
};

struct Angle {
  std::int32_t type = 1;  ///< from 1
  AtomId first = 0;
  AtomId vertex = 0;
  AtomId last = 0;
};

/// Or an improper. Its angle is that between the planes of the first three atoms and of the last three.
struct Dihedral {
  std::int32_t type = 1;  ///< from 1
  AtomId first = 0;
  AtomId second = 0;
  AtomId third = 0;
  AtomId fourth = 0;
};

/// What is simulated, as plain data.
struct System {
  Units units;
  Box box;
  LongList<Atom> atoms;         ///< in ascending order of id
  std::vector<double> masses;   ///< by atom type - 1, so its size is the number of types; 0 where not yet set
  std::vector<Sphere> spheres;  ///< none, or that of new atoms and then others; see model/spheres.hpp
  LongList<Bond> bonds;
  int bond_types = 0;
  LongList<Angle> angles;
  int angle_types = 0;
  LongList<Dihedral> dihedrals;
  int dihedral_types = 0;
  LongList<Dihedral> impropers;
  int improper_types = 0;

  /// These are switched off. An idle bond pulls on nothing, but still counts for the special weights.
  LongList<Bond> idle_bonds;
  LongList<Angle> idle_angles;
  LongList<Dihedral> idle_dihedrals;
  LongList<Dihedral> idle_impropers;

  ForceField force_field;

  /// Numbers that fixes and computes keep beside the atoms, by name. Atoms past a column's end have 0.
  std::map<std::string, LongList<double>, std::less<>> columns;

  int atom_types() const { return static_cast<int>(masses.size()); }
  int types_of(LinkKind kind) const {
    return std::array{bond_types, angle_types, dihedral_types, improper_types}[static_cast<int>(kind)];
  }
  double mass_of(const Atom& atom) const { return spheres.empty() ? masses[atom.type - 1] : spheres[atom.sphere].mass; }
};

/// Moves its long lists there, unless the depot is null.
void stow(System& system, Depot* depot);

std::size_t count_members(const System& system, GroupMask group);

/// Removes the atoms whose flag is set, with their links and their entries in the columns.
void erase_atoms(System& system, const std::vector<bool>& is_erased);

/// With the faces that follow the atoms where those are now.
Box shrunk_box(const System& system);
inline void shrink_box(System& system) { system.box = shrunk_box(system); }

/// A digest of the bits of every id, position, image count and velocity.
std::uint64_t state_hash(const System& system);

}  // namespace lockstep
