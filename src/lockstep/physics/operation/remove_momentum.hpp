#pragma once

#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct RemoveMomentum {
  static constexpr int kSums = 4;

  Vec3<bool> axes;
  Vec3<double> drift;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, D (&terms)[kMostSums]) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = atom.mass * atom.velocity[axis];
    terms[3] = atom.mass;
  }

  LOCKSTEP_INLINE void resolve(const double* totals, Clock /*clock*/) {
    for (int axis = 0; axis < 3; ++axis) drift[axis] = axes[axis] && totals[3] > 0 ? totals[axis] / totals[3] : 0;
  }

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Clock /*clock*/) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atom.velocity[axis] = in_group ? atom.velocity[axis] - drift[axis] : atom.velocity[axis];
    }
  }
};

}  // namespace lockstep::operation
