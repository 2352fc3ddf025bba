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

  /// Only the wide path sums over images.
  LOCKSTEP_INLINE bool is_thin() const { return images[0] + images[1] + images[2] > 0; }
};

}  // namespace lockstep
