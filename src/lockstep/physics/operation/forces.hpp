#pragma once

// Forces that are the same for a whole group.

#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

struct SumForce {
  static constexpr int kSums = 3;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, Context /*context*/, D* terms) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = atom.force[axis];
  }
};

/// Shares a total force among the atoms, and adds to each share.
struct ShareForce {
  Cell total;
  Vec3<Cell> extra;
  double atoms;
  Cell share;

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    for (int axis = 0; axis < 3; ++axis)
      cells[share + axis] = atoms > 0 ? cells[total + axis] / atoms + cells[extra[axis]] : 0;
  }
};

struct UniformForce {
  enum class Effect : std::uint8_t { none, set, add, add_per_mass, add_per_speed };

  Vec3<Effect> effect;
  Vec3<Cell> value;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (effect[axis] == Effect::none) continue;
      D force = math::splat<D>(context.cells[value[axis]]);
      if (effect[axis] == Effect::add_per_mass) force *= atom.mass;
      if (effect[axis] == Effect::add_per_speed) force *= atom.velocity[axis];
      if (effect[axis] != Effect::set) force += atom.force[axis];
      atom.force[axis] = in_group ? force : atom.force[axis];
    }
  }
};

}  // namespace lockstep::operation
