#pragma once

#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct RescaleTemperature {
  static constexpr int kSums = 2;

  Ramp target;
  double window;
  double fraction;
  int dimension;
  int removed_degrees_of_freedom;
  double energy_removed;
  double factor;
  std::int64_t step_at_rest;  ///< the first at which it found the atoms at rest, which no factor can heat; else 0

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, D (&terms)[kMostSums]) const {
    terms[0] = atom.mass * math::norm_squared(atom.velocity);
    terms[1] = math::splat<D>(1);
  }

  LOCKSTEP_INLINE void resolve(const double* totals, Clock clock) {
    factor = 1;
    const double degrees_of_freedom = dimension * totals[1] - removed_degrees_of_freedom;
    if (degrees_of_freedom < 1) return;
    const double temperature = totals[0] / degrees_of_freedom;
    const double wanted = target.at(clock.step);
    if (!(math::abs(temperature - wanted) > window)) return;
    if (temperature == 0) {
      step_at_rest = step_at_rest == 0 ? clock.step : step_at_rest;
      return;
    }
    const double next = fraction * wanted + (1 - fraction) * temperature;
    factor = math::sqrt(math::abs(next) / temperature);
    energy_removed += 0.5 * degrees_of_freedom * (temperature - next);
  }

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Clock /*clock*/) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atom.velocity[axis] = in_group ? atom.velocity[axis] * factor : atom.velocity[axis];
    }
  }
};

}  // namespace lockstep::operation
