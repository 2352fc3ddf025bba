#pragma once

#include <cstdint>

#include "lockstep/backend/link_tables.hpp"
#include "lockstep/backend/pairs/layers.hpp"
#include "lockstep/numerics/space.hpp"

namespace lockstep {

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
struct ForceTables : LinkTables<Real> {
  Space<Real> space;
  double force_quantum;
  int atom_types;
  const TypeMass* masses;
  FieldTable<Real> pairs;    ///< of Truncated potentials; the column is type_i * atom_types + type_j
  Vec3<int> images;          ///< how many periods beyond the nearest image can be within the cutoff
  const Shunning* shunning;  ///< by index; null if no group or molecule is excluded
  PairLayers<Real> layers;

  /// Only the wide path sums over images.
  void take_links(const LinkTables<Real>& links) { static_cast<LinkTables<Real>&>(*this) = links; }

  LOCKSTEP_INLINE bool is_thin() const { return images[0] + images[1] + images[2] > 0; }
};

}  // namespace lockstep
