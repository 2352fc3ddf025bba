#pragma once

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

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

}  // namespace lockstep
