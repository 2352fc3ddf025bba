#pragma once

// One visit to every atom: its force, the plan's operations, and its move.

#include "lockstep/backend/cuda/interactions.cuh"

namespace lockstep::gpu {
namespace {

__device__ __forceinline__ std::uint32_t to_quanta(float force) { return __float2int_rn(force); }
__device__ __forceinline__ std::uint64_t to_quanta(double force) { return __double2ll_rn(force); }

template <class Real>
__device__ __forceinline__ void raise(const Launch<Real>& launch, Fault fault) {
  atomicMin(&launch.findings->fault.key, fault.key);
  vote(kVoteFault);
}

/// Returns false if the atom needs the wide path.
template <class Real>
__device__ __forceinline__ bool compute_force(const Launch<Real>& launch, const Seat& seat, Vec3<double>& force,
                                              BitsOf<Real>& type) {
  const RowStart<Real> start(launch, seat);
  type = start.point.type;
  Vec3<BitsOf<Real>> sum{};
  Real bound = 0;
  const auto take = [&](const Vec3<Real>& separation, Real distance_squared, const Interaction<Real>& interaction) {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) sum[axis] += to_quanta(interaction.force_over_distance * separation[axis]);
    bound = math::fma(math::abs(interaction.force_over_distance), distance_bound(distance_squared), bound);
  };
  const auto began = static_cast<unsigned>(clock());
  for_each_pair<false>(launch, seat, start, take);
  __syncwarp();
  if (threadIdx.x == 0) block().pair_cycles += static_cast<unsigned>(clock()) - began;
  if (for_each_bond(launch, seat, start.shape, take)) atomicAdd(&launch.findings->strains, 1);

  for (int distance = (1 << launch.lists.lane_bits) / 2; distance > 0; distance /= 2) {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) sum[axis] += __shfl_xor_sync(kAllLanes, sum[axis], distance);
    bound += __shfl_xor_sync(kAllLanes, bound, distance);
  }
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    force[axis] = static_cast<double>(static_cast<SignedOf<Real>>(sum[axis])) * launch.tables.force_quantum;
  }
  return start.shape.is_unlisted == 0 && bound < kFastForceLimit<Real>;
}

template <class Real>
__device__ __forceinline__ void move(const Launch<Real>& launch, std::uint32_t slot, const Vec3<double>& before,
                                     const AtomState<double>& atom, BitsOf<Real> type, const Anchor& anchor) {
  const Current<Real> current(launch);
  const Space<Real>& space = launch.tables.space;
  Site site{atom.position, atom.id, atom.groups};
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (space.is_jump(axis, before[axis], site.position[axis])) raise(launch, Fault(Fault::Kind::jump, atom.id));
    if (space.is_outside(axis, site.position[axis])) atomicAdd(&current.records()[slot].image[axis], space.wrap(axis, site.position[axis]));
  }
  current.sites(1)[slot] = site;
  const Vec3<std::uint32_t> place = store_point(space, site.position, type, current.points(1) + slot);
  if (launch.grid.is_stale(place, anchor.place)) vote(kVoteStale);
}

/// All of a pass that follows the force. A whole warp calls it, and the lanes that `own` an atom do the work.
template <class Real>
__device__ __forceinline__ void finish_atom(const Launch<Real>& launch, bool owns, std::uint32_t slot,
                                            const Vec3<double>& force, BitsOf<Real> type) {
  const Current<Real> current(launch);
  const Pass& pass = block().pass;
  double terms[kMostSums] = {};
  if (owns) {
    const Site site = load_whole(current.sites() + slot);
    const Anchor anchor = load_whole(launch.anchors + slot);
    const TypeMass mass = launch.tables.masses[type];
    AtomState<double> atom{site.position, current.load_axes(current.velocities(), slot), force, mass.mass, mass.inverse, mass.root, site.id, site.groups};
    apply_operations(operations(), pass, atom);
    current.store_axes(current.velocities(), slot, atom.velocity);
    if (pass.moves) {
      move(launch, slot, site.position, atom, type, anchor);
    } else {
      current.store_axes(current.forces(), slot, atom.force);
      if (pass.gathers) gather_terms(operations()[pass.stop], atom, terms);
    }
  }
  if (!pass.gathers) return;
  const int count = sum_count(operations()[pass.stop]);
#pragma unroll 1
  for (int sum = 0; sum < count; ++sum) {
    reduce::warp_add(block_sums[sum], terms[0]);
    LOCKSTEP_UNROLL
    for (int later = 1; later < kMostSums; ++later) terms[later - 1] = terms[later];
  }
}

template <class Real>
__device__ __noinline__ void finish_deferred(const Launch<Real>& launch) {
  const WideView<Real> view(Current<Real>{launch});
  for_each_deferred(launch.lists, launch.count, [&](std::uint32_t slot, bool is_deferred) {
    WideForce wide{};
    if (is_deferred) wide = wide_force<1>(launch.tables, view, slot);
    if (!wide.is_finite()) raise(launch, Fault(Fault::Kind::force, view.sites[slot].id));
    if (wide.is_strained) atomicAdd(&launch.findings->strains, 1);
    finish_atom(launch, is_deferred, slot, wide.force, is_deferred ? view.type(slot) : 0);
  });
}

template <class Real>
__device__ __forceinline__ void run_pass(const Launch<Real>& launch) {
  const Current<Real> current(launch);
  for_each_tile(launch.lists, [&](const Seat& seat) {
    Vec3<double> force;
    BitsOf<Real> type;
    bool has_force = true;
    if (block().pass.computes_forces) {
      has_force = compute_force(launch, seat, force, type);
    } else {
      force = current.load_axes(current.forces(), seat.slot);
      type = current.points()[seat.slot].type;
    }
    const bool owns = seat.share == 0 && seat.slot < launch.count;
    if (owns && !has_force) defer(launch.lists, seat.slot);
    finish_atom(launch, owns && has_force, seat.slot, force, type);
  });
  __syncthreads();
  if (block().deferred != 0) finish_deferred(launch);
}

}  // namespace
}  // namespace lockstep::gpu
