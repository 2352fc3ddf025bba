#pragma once

#include <cstdint>

#include "lockstep/numerics/space.hpp"
#include "lockstep/physics/styles.hpp"

namespace lockstep {

// An atom has an *index*, its place in id order, and a *slot*, its place in a back end's memory.

/// The partners of index i are partner[begin[i]] up to partner[begin[i + 1]]. `begin` is null if no atom has any.
struct Partners {
  const std::uint32_t* begin;
  const std::uint32_t* partner;

  LOCKSTEP_INLINE std::uint32_t first(std::uint32_t index) const { return begin != nullptr ? begin[index] : 0; }
  LOCKSTEP_INLINE std::uint32_t end(std::uint32_t index) const { return first(index + 1); }
};

/// The fields of one style's potentials: a row for each field, and a column for each pair of types or bond type.
template <class Real>
struct FieldTable {
  int style;
  int columns;
  int stride;
  const Real* fields;

  LOCKSTEP_INLINE const Real* row(int field) const {
    return fields + field * stride;
  }  // NOLINT(bugprone-implicit-widening-of-multiplication-result)

  /// What load_potential needs to put one column in every lane of T.
  template <class T>
  LOCKSTEP_INLINE auto column(int index) const {
    return [this, index](int field) LOCKSTEP_LAMBDA { return math::splat<T>(row(field)[index]); };
  }
};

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

  LOCKSTEP_INLINE bool is_pair() const { return kind >= kWeighted; }
};

/// Like Partners.
struct ListedPulls {
  const std::uint32_t* begin;
  const ListedPull* pull;

  LOCKSTEP_INLINE std::uint32_t first(std::uint32_t index) const { return begin != nullptr ? begin[index] : 0; }
  LOCKSTEP_INLINE std::uint32_t end(std::uint32_t index) const { return first(index + 1); }
};

/// The groups with whose atoms one atom forms no pairs, at any image. If a shuns b, then b shuns a.
struct alignas(16) Shunning {
  std::uint32_t groups;  ///< its own
  std::int32_t molecule;
  std::uint32_t in_molecule;
  std::uint32_t elsewhere;

  LOCKSTEP_INLINE bool shuns_any() const { return (in_molecule | elsewhere) != 0; }
  LOCKSTEP_INLINE bool shuns(const Shunning& other) const {
    return (other.groups & (other.molecule == molecule ? in_molecule : elsewhere)) != 0;
  }
};

struct TypeMass {
  double mass;
  double inverse;
  double root;
};

/// The force field as kernels read it, pointing into the memory of the device that they run on. Types count from 0.
template <class Real>
struct ForceTables {
  Space<Real> space;
  double force_quantum;
  int atom_types;
  const TypeMass* masses;
  FieldTable<Real> pairs;  ///< of Truncated potentials; the column is type_i * atom_types + type_j
  FieldTable<Real> bonds;
  Vec3<int> images;  ///< how many periods beyond the nearest image can be within the cutoff
  Partners excluded;
  Partners bonded;
  const std::uint32_t* bond_type;  ///< beside bonded.partner
  FieldTable<Real> angles;
  ListedPulls pulls;  ///< a weighted pair is among these and among the excluded
  Vec3<Real> special_weights;
  const Shunning* shunning;  ///< by index; null if no group or molecule is excluded

  /// Whether kernels need the slot of an index.
  LOCKSTEP_INLINE bool has_topology() const {
    return bonded.begin != nullptr || excluded.begin != nullptr || pulls.begin != nullptr;
  }

  /// Only the wide path sums over images.
  LOCKSTEP_INLINE bool is_thin() const { return images[0] + images[1] + images[2] > 0; }
};

}  // namespace lockstep
