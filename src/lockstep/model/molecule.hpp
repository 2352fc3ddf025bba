#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// A pattern of atoms and their links, of which copies are put into a system.
struct Molecule {
  Atoms atoms;  ///< with ids from 1, about their geometric centre. Their molecule numbers are from 1.
  std::vector<Bond> bonds;
  std::vector<Angle> angles;
  std::vector<Dihedral> dihedrals;
  std::vector<Dihedral> impropers;
  std::vector<double> masses;  ///< by atom; none unless its file lists them

  /// The positions of a copy that is turned, and then moved to `centre`.
  std::vector<Vec3<double>> placed(const Matrix3& rotation, const Vec3<double>& centre) const;
};

/// By the right-hand rule, in radians, about an axis that is not zero.
Matrix3 rotation_about(const Vec3<double>& axis, double angle);

/// How a copy of a molecule differs from its pattern.
struct Stamp {
  int type_offset = 0;
  GroupMask groups = kGroupAll;
  Vec3<double> velocity{};
  bool has_charges = true;
  bool has_molecule_numbers = true;
};

/// The highest numbers that have been given out.
struct LastIds {
  AtomId atom = 0;
  std::int32_t molecule = 0;

  /// Raises them to those of the atoms.
  void cover(const LongList<Atom>& atoms);
};

/// Appends one copy for each `molecule.atoms.size()` positions, wrapped into the box, and numbers them on from `last`,
/// which must cover the system. Throws Error, before any change, if the numbers run out.
void add_molecules(System& system, const Molecule& molecule, const LongList<Vec3<double>>& positions,
                   const Stamp& stamp, LastIds& last);

}  // namespace lockstep
