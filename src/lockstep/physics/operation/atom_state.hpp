#pragma once

// What an operation works on. An operation is a plain struct that never changes, with any of
//
//   void prepare(Context) const;                                    once, before the visit that holds it
//   void apply(AtomState<D>& atom, Mask in_group, Context) const;   for each atom
//   void terms(const AtomState<D>& atom, Context, D* terms) const;  for exact sums over its group
//
// All that changes, and all that one operation hands to another, is in the plan's *cells*.

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// One atom, or one in each lane of D. Masses are in the unit that makes m v^2 an energy.
template <class D>
struct AtomState {
  Vec3<D> position;
  Vec3<D> velocity;
  Vec3<D> force;
  D mass;
  D inverse_mass;
  D root_mass;
  WordOf<D> id;
  WordOf<D> groups;

  // Only general operations get these.
  Vec3<D> unwrapping;  ///< the image counts times the box lengths
  WordOf<D> index;
  WordOf<D> type;  ///< from 0
  D noise[4];
};

struct Clock {
  std::int64_t step;
  std::uint64_t noise_step;  ///< counts every step taken, and is never reset
};

using Cell = std::int32_t;

struct Context {
  Clock clock;
  double* cells;
};

inline constexpr int kMostSums = 12;

/// A target that goes linearly from one value to another over a run.
struct Ramp {
  double start;
  double change;
  std::int64_t first_step;
  double steps;  ///< at least 1

  LOCKSTEP_INLINE double at(std::int64_t step) const {
    return start + change * (static_cast<double>(step - first_step) / steps);
  }
};

}  // namespace lockstep
