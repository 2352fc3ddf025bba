#pragma once

#include "lockstep/numerics/philox.hpp"
#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct Langevin {
  double friction;          ///< one over the damping time
  Ramp variance;            ///< of the noise on unit mass, over that of uniform_noise: 24 kT friction / timestep
  double steady_amplitude;  ///< its square root, if it does not change
  PhiloxKey key;
  Vec3<bool> axes;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    // A ramp to zero may round to just below it.
    const double unit_amplitude =
        variance.change == 0 ? steady_amplitude : math::sqrt(math::abs(variance.at(context.clock.step)));
    const D amplitude = atom.root_mass * unit_amplitude;
    const D drag = atom.mass * -friction;
    D noise[4];
    uniform_noise(key, atom.id, context.clock.noise_step, noise);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const D force = math::fma(amplitude, noise[axis], math::fma(drag, atom.velocity[axis], atom.force[axis]));
      if (axes[axis]) atom.force[axis] = in_group ? force : atom.force[axis];
    }
  }
};

/// Gives the formulas that follow it in the same visit their uniform noise.
struct DrawNoise {
  PhiloxKey key;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask /*in_group*/, Context context) const {
    uniform_noise(key, atom.id, context.clock.noise_step, atom.noise);
  }
};

}  // namespace lockstep::operation
