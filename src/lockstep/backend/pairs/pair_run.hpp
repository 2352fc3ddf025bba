#pragma once

#include <cstdint>

#include "lockstep/physics/operation/box.hpp"

namespace lockstep {

/// What dpd needs to know of a run.
struct PairRun {
  std::int64_t first_step = 0;
  double steps = 1;             ///< of a ramp; at least 1
  double inverse_timestep = 0;  ///< 0 in a minimisation, which has neither noise nor friction

  /// The velocity of a deforming box, if the images of atoms move with it. Back ends keep it up to date.
  AffineMap flow{};

  static PairRun of(std::int64_t start, std::int64_t stop, double timestep) {
    return {start, stop > start ? static_cast<double>(stop - start) : 1, timestep > 0 ? 1 / timestep : 0};
  }

  /// Beside the flow, an atom and all its images have the same velocity.
  template <class D>
  LOCKSTEP_INLINE Vec3<D> felt(const Vec3<D>& position, const Vec3<D>& velocity) const {
    if (inverse_timestep == 0) return {};
    const Vec3<D> stream = flow(position);
    return {velocity[0] - stream[0], velocity[1] - stream[1], velocity[2] - stream[2]};
  }
};

}  // namespace lockstep
