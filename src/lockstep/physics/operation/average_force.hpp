#pragma once

#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct AverageForce {
  static constexpr int kSums = 4;

  Vec3<bool> axes;
  Vec3<double> extra;
  Vec3<double> total;  ///< before the change
  Vec3<double> force;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, D (&terms)[kMostSums]) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = atom.force[axis];
    terms[3] = math::splat<D>(1);
  }

  LOCKSTEP_INLINE void resolve(const double* totals, Clock /*clock*/) {
    for (int axis = 0; axis < 3; ++axis) {
      total[axis] = totals[axis];
      force[axis] = totals[3] > 0 ? totals[axis] / totals[3] + extra[axis] : 0;
    }
  }

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Clock /*clock*/) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis]) atom.force[axis] = in_group ? math::splat<D>(force[axis]) : atom.force[axis];
    }
  }
};

}  // namespace lockstep::operation
