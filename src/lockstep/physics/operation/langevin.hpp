#pragma once

#include "lockstep/numerics/philox.hpp"
#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct Langevin {
  double friction;          ///< one over the damping time
  Ramp variance;            ///< of the noise on unit mass, over that of uniform_noise: 24 kT friction / timestep
  double steady_amplitude;  ///< its square root, if it does not change
  PhiloxKey key;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Clock clock) const {
    // A ramp to zero may round to just below it.
    const double unit_amplitude =
        variance.change == 0 ? steady_amplitude : math::sqrt(math::abs(variance.at(clock.step)));
    const D amplitude = atom.root_mass * unit_amplitude;
    const D drag = atom.mass * -friction;
    const Vec3<D> noise = uniform_noise<D>(key, atom.id, clock.noise_step);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const D force = math::fma(amplitude, noise[axis], math::fma(drag, atom.velocity[axis], atom.force[axis]));
      atom.force[axis] = in_group ? force : atom.force[axis];
    }
  }
};

}  // namespace lockstep::operation
