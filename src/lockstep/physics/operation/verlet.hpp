#pragma once

#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

/// The half-step of the velocities that ends a step.
struct Kick {
  double half_timestep;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context /*context*/) const {
    const D factor = atom.inverse_mass * half_timestep;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atom.velocity[axis] = in_group ? math::fma(factor, atom.force[axis], atom.velocity[axis]) : atom.velocity[axis];
    }
  }
};

/// The half-step of the velocities and the whole step of the positions that begin one.
struct KickAndDrift {
  Kick kick;
  double timestep;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    kick.apply(atom, in_group, context);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const D moved = math::fma(math::splat<D>(timestep), atom.velocity[axis], atom.position[axis]);
      atom.position[axis] = in_group ? moved : atom.position[axis];
    }
  }
};

/// Keeps a two-dimensional system in its plane.
struct Flatten {
  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask /*in_group*/, Context /*context*/) const {
    atom.velocity[2] = D{};
    atom.force[2] = D{};
  }
};

}  // namespace lockstep::operation
