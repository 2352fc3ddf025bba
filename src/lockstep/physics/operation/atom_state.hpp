#pragma once

// What a per-atom operation works on. An operation is a plain struct with
//
//   template <class D> void apply(AtomState<D>& atom, Mask in_group, Clock clock) const;
//
// One that needs sums over its group first also has kSums, terms(atom, terms) and resolve(totals, clock). The totals
// are exact. resolve may change the struct, which is the operation's state.

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// One atom, or one in each lane of D.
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
};

struct Clock {
  std::int64_t step;
  std::uint64_t noise_step;  ///< counts every step taken, and is never reset
};

inline constexpr int kMostSums = 4;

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
