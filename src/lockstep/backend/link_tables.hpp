#pragma once

#include <cstdint>

#include "lockstep/backend/field_table.hpp"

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

  /// Whether kernels need the slot of an index.
  LOCKSTEP_INLINE bool has_topology() const {
    return bonded.begin != nullptr || excluded.begin != nullptr || arms.begin != nullptr;
  }
};

}  // namespace lockstep
