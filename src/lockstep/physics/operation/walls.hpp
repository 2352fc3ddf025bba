#pragma once

// Flat walls across one axis.

#include "lockstep/physics/operation/atom_state.hpp"
#include "lockstep/physics/wall_potential.hpp"

namespace lockstep::operation {

struct WallPlace {
  int axis;
  Cell place;
  double inwards;  ///< 1 for a lower wall, and -1 for an upper one

  template <class D>
  LOCKSTEP_INLINE D distance(const AtomState<D>& atom, Context context) const {
    const D position = axis == 0 ? atom.position[0] : axis == 1 ? atom.position[1] : atom.position[2];
    return (position - context.cells[place]) * inwards;
  }
};

/// An atom on or behind it gets a force of NaN, which ends the run.
struct FlatWall {
  WallPlace wall;
  WallKind kind;
  Cell epsilon;
  Cell sigma;
  double cutoff;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    const D distance = wall.distance(atom, context);
    const Mask is_near = in_group && distance < cutoff;
    if (!math::any(is_near)) return;
    const WallPotential<D> potential{kind, math::splat<D>(context.cells[epsilon]), math::splat<D>(context.cells[sigma]),
                                     math::splat<D>(cutoff)};
    const D force = distance > 0.0 ? potential.force(distance) * wall.inwards : math::splat<D>(NAN);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == wall.axis) atom.force[axis] = is_near ? atom.force[axis] + force : atom.force[axis];
    }
  }
};

struct Reflect {
  WallPlace wall;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    const D distance = wall.distance(atom, context);
    const Mask has_passed = in_group && distance < 0.0;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != wall.axis) continue;
      atom.position[axis] = has_passed ? context.cells[wall.place] - distance * wall.inwards : atom.position[axis];
      atom.velocity[axis] = has_passed ? -atom.velocity[axis] : atom.velocity[axis];
    }
  }
};

}  // namespace lockstep::operation
