#pragma once

#include <cstdint>

#include "lockstep/backend/field_table.hpp"
#include "lockstep/numerics/pieces.hpp"
#include "lockstep/numerics/slant.hpp"
#include "lockstep/physics/torsion/twist.hpp"

namespace lockstep {

/// One atom's entry for an interaction that acts through pulls between two atoms each. An angle has two pulls, along
/// its arms. The other atom of a pull has an entry too, which gives exactly the opposite force.
struct alignas(16) ListedPull {
  enum Kind : std::uint32_t {  // NOLINT(performance-enum-size): a word of the GPU's rows
    kNone,
    kAtEnd,     ///< of an angle whose vertex is the partner, and whose other end is the third
    kAtVertex,  ///< of an angle between the partner and the third
    kWeighted,  ///< a pair one bond apart, with that special weight; the next two values are for two and three bonds
  };

  std::uint32_t partner;
  std::uint32_t third;  ///< the partner again, if there is none
  std::uint32_t column;
  std::uint32_t kind;
};

/// Like Partners.
struct ListedPulls {
  const std::uint32_t* begin;
  const ListedPull* pull;

  LOCKSTEP_INLINE std::uint32_t first(std::uint32_t index) const { return begin != nullptr ? begin[index] : 0; }
  LOCKSTEP_INLINE std::uint32_t end(std::uint32_t index) const { return first(index + 1); }
};

/// One atom's entry for a dihedral or an improper. All four atoms evaluate it alike.
struct alignas(16) ListedTorsion {
  std::uint32_t other[3];  ///< in their order
  std::uint32_t code;      ///< 0 for no entry

  static constexpr std::uint32_t code_of(std::uint32_t column, bool is_improper, std::uint32_t place) {
    return column << 4 | (is_improper ? 8 : 0) | 4 | place;
  }

  static LOCKSTEP_INLINE bool is_end(int place) { return place == 0 || place == 3; }

  template <int Place>
  LOCKSTEP_INLINE std::uint32_t atom(std::uint32_t own) const {
    return Place == place() ? own : (Place < place() ? other[Place < 3 ? Place : 2] : other[Place > 0 ? Place - 1 : 0]);
  }

  /// Of the entry's own atom, from 0.
  LOCKSTEP_INLINE int place() const { return static_cast<int>(code & 3); }
  LOCKSTEP_INLINE int improper() const { return static_cast<int>(code >> 3 & 1); }
  LOCKSTEP_INLINE int column() const { return static_cast<int>(code >> 4); }
};

/// Like Partners.
struct ListedTorsions {
  const std::uint32_t* begin;
  const ListedTorsion* torsion;

  LOCKSTEP_INLINE std::uint32_t first(std::uint32_t index) const { return begin != nullptr ? begin[index] : 0; }
  LOCKSTEP_INLINE std::uint32_t end(std::uint32_t index) const { return first(index + 1); }
};

template <class Real>
struct TorsionTable {
  TorsionForm form;
  FieldTable<Real> fields;
};

/// The style of the FieldTable of bonds or angles under `hybrid`, `table` and `formula`. Their PartTables then hold.
inline constexpr int kByParts = -1;

/// Of one `hybrid`.
inline constexpr int kMostSubStyles = 7;

/// Set in the lean GPU kernels, whose only links are bonds in one built-in style.
inline constexpr bool kAreLinksLean = kIsBoxPlain;

/// A table for each sub-style. Each has a column for every type, but only its own types have fields there.
template <class Real>
struct PartTables {
  int count;
  const FieldTable<Real>* parts;
  const std::uint32_t* part_of;  ///< by column
  const Piece<Real>* pieces;
};

/// The part of ForceTables that follows from the topology.
template <class Real>
struct LinkTables {
  FieldTable<Real> bonds;
  Partners bonded;
  const std::uint32_t* bond_type;  ///< beside bonded.partner
  FieldTable<Real> angles;
  ListedPulls arms;  ///< of the angles
  Partners excluded;
  ListedPulls weighted;  ///< the excluded pairs that still interact, under a special weight
  Vec3<Real> special_weights;
  Vec3<Real> coulomb_weights;
  PartTables<Real> bond_parts;
  PartTables<Real> angle_parts;
  TorsionTable<Real> torsion_tables[2];  ///< of dihedrals and of impropers
  ListedTorsions torsions;

  /// Whether kernels need the slot of an index.
  LOCKSTEP_INLINE bool has_topology() const {
    return bonded.begin != nullptr || excluded.begin != nullptr || arms.begin != nullptr || torsions.begin != nullptr;
  }
};

}  // namespace lockstep
