#pragma once

// All of a visit to an atom that follows its force: the plan's operations, its move, and its terms of a sum.

#include "lockstep/backend/cuda/box_phase.cuh"
#include "lockstep/backend/cuda/runner_phase.cuh"
#include "lockstep/backend/operating.hpp"

namespace lockstep::gpu {
namespace {

template <class Real>
__device__ __forceinline__ void raise(const Launch<Real>& launch, Fault fault) {
  atomicMin(&launch.findings->fault.key, fault.key);
  vote(kVoteFault);
}

/// An atom's state in registers.
template <class Real>
struct Body {
  __device__ __forceinline__ Body(const Launch<Real>& launch, std::uint32_t slot, BitsOf<Real> type)
      : site(Current<Real>(launch).sites().load_once(slot)),
        velocity(Current<Real>(launch).velocities().load(slot)),
        anchor(math::bit_cast<Anchor>(load_once(launch.anchors + slot)).place),
        mass(Current<Real>(launch).mass(type)) {}

  __device__ __forceinline__ AtomState<double> state(const Vec3<double>& force) const {
    return {site.position, velocity, force, mass.mass, mass.inverse, mass.root, site.id, site.groups, {}, 0, 0, {}};
  }

  Site site;
  Vec3<double> velocity;
  Vec3<std::uint32_t> anchor;
  TypeMass mass;
};

template <class Real>
__device__ __forceinline__ void wrap(const Launch<Real>& launch, bool owns, std::uint32_t slot, Body<Real>& body) {
  const Current<Real> current(launch);
  const Space<Real>& space = next_space(launch);
  if (owns && body.site.groups != 0 && space.has_left(body.site.position)) {
    atomicAdd(&launch.findings->leavers, 1);
    vote(kVoteStop);
  }
  if (moving_box() == nullptr) {
    const Vec3<int> periods = space.wrap(body.site.position);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (periods[axis] != 0 && owns) atomicAdd(&current.records()[slot].image[axis], periods[axis]);
    }
    return;
  }
  Record record = load_whole(current.records() + slot);
  bring_back(space, moving_box(), (body.site.groups & launch.motion.carried) != 0, body.site.position, body.velocity,
             record.image);
  if (!owns) return;
  current.records()[slot] = record;
  current.velocities().store(slot, body.velocity);
}

template <class Layout, class Real>
__device__ __forceinline__ void move(const Launch<Real>& launch, bool owns, std::uint32_t slot, const Vec3<double>& to,
                                     Body<Real>& body, Point<Real>& point) {
  const Current<Real> current(launch);
  const Space<Real>& space = next_space(launch);
  const Vec3<double> upright = space.upright(to);
  bool has_jumped = false;
  bool is_outside = moving_box() != nullptr && moving_box()->has_flipped();
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    has_jumped |= space.is_jump(axis, body.site.position[axis], to[axis]);
    is_outside |= space.is_outside(axis, upright[axis]);
  }
  body.site.position = to;
  if ((has_jumped || is_outside) && !(kFollowsBox && block().pass.is_closing)) {
    if (has_jumped && owns) raise(launch, Fault(Fault::Kind::jump, body.site.id));
    wrap(launch, owns, slot, body);
  }
  const Vec3<std::uint32_t> place = locate(space, body.site.position, point);
  if (!owns) return;
  store_once(current.points(1) + slot, point);
  current.sites(1).store(slot, body.site);
  note_move<Layout>(launch, slot, place, body.anchor);
}

/// For a pass that is not general. Every lane of a warp computes, and those that own an atom store.
template <class Layout, class Real>
__device__ __forceinline__ void finish_atom(const Launch<Real>& launch, bool owns, std::uint32_t slot,
                                            const Vec3<double>& force, Body<Real>& body, Point<Real>& point) {
  const Current<Real> current(launch);
  const Pass& pass = block().pass;
  AtomState<double> atom[1] = {body.state(force)};
  apply_operations<false>(operations(), cells(launch), pass, atom, [](const Operation&, std::nullptr_t) {});
  body.velocity = atom[0].velocity;
  if (owns) current.velocities().store(slot, atom[0].velocity);
  if (pass.moves) {
    move<Layout>(launch, owns, slot, atom[0].position, body, point);
    return;
  }
  if (owns) current.forces().store(slot, atom[0].force);
  if (!pass.gathers) return;

  const Operation& operation = operations()[pass.stop];
  if (!__any_sync(kAllLanes, owns && (body.site.groups & operation.group) != 0)) return;
  double terms[kMostCommonSums];
  gather_common_terms(operation, {pass.clock, cells(launch)}, atom[0], terms);
#pragma unroll 1
  for (int sum = 0; sum < operation.sums; ++sum) {
    reduce::warp_add(block_sums[first_gathered() + sum], owns ? terms[0] : 0);
    LOCKSTEP_UNROLL
    for (int later = 1; later < kMostCommonSums; ++later) terms[later - 1] = terms[later];
  }
}

__device__ __noinline__ void run_program(const Operation& operation, Context context, AtomState<double>* atom,
                                         double (*terms)[kMostSums]) {
  run_machine<double, 1>(operation, context, atom, terms);
}

__device__ __forceinline__ void gather_general(const Operation& operation, Context context, AtomState<double>& atom) {
  if (!__any_sync(kAllLanes, (atom.groups & operation.group) != 0)) return;
  double terms[1][kMostSums];
  if (operation.is_general) {
    run_program(operation, context, &atom, terms);
  } else {
    gather_common_terms(operation, context, atom, terms[0]);
  }
  for (int sum = 0; sum < operation.sums; ++sum) add_to_block_sum(first_gathered() + sum, terms[0][sum]);
}

/// A general pass over the block's atoms, one to a lane, from their stored forces.
template <class Layout, class Real>
__device__ __noinline__ void visit_generally(const Launch<Real>& launch) {
  const Current<Real> current(launch);
  const Pass& pass = block().pass;
  const Context context{pass.clock, cells(launch)};
  for_each_warp_of_slots(launch.lists, launch.count, [&](std::uint32_t slot, bool owns) {
    Point<Real> point{{}, launch.tables.atom_types > 1 ? current.points()[slot].type : 0};
    const Record record = load_whole(current.records() + slot);
    Body<Real> body(launch, slot, point.type);
    AtomState<double> atom[1] = {body.state(current.forces().load(slot))};
    if (!owns) atom[0].groups = 0;
    atom[0].unwrapping = present(launch).tables.space.unwrapping(converted<double>(record.image));
    atom[0].index = owns ? record.index : 0;
    atom[0].type = static_cast<std::uint32_t>(point.type);

    apply_operations<true>(operations(), context.cells, pass, atom, [&](const Operation& operation, std::nullptr_t) {
      if ((atom[0].groups & operation.group) != 0) run_program(operation, context, atom, nullptr);
    });
    __syncwarp();
    body.velocity = atom[0].velocity;
    if (owns && !pass.only_reads()) {
      current.velocities().store(slot, atom[0].velocity);
      if (!pass.ends_step) current.forces().store(slot, atom[0].force);
    }
    if (pass.moves) move<Layout>(launch, owns, slot, atom[0].position, body, point);
    if (pass.gathers) gather_general(operations()[pass.stop], context, atom[0]);
  });
}

}  // namespace
}  // namespace lockstep::gpu
