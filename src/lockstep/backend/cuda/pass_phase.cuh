#pragma once

// One visit to every atom: its force, the plan's operations, and its move.

#include "lockstep/backend/cuda/finishing.cuh"
#include "lockstep/backend/cuda/link_interactions.cuh"
#include "lockstep/backend/cuda/observe_phase.cuh"
#include "lockstep/backend/cuda/warming.cuh"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep::gpu {
namespace {

__device__ __forceinline__ std::uint32_t to_quanta(float force) { return __float2int_rn(force); }
__device__ __forceinline__ std::uint64_t to_quanta(double force) { return __double2ll_rn(force); }

/// The fast path's sum of one atom's forces.
template <class Real>
struct ForceSum {
  Vec3<BitsOf<Real>> quanta{};
  Real bound = 0;
  DiagonalVirial<Real> virial;

  __device__ __forceinline__ auto taker() {
    return [this](const Term<Real>& term) {
      const Real force = term.interaction.force_over_distance;
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) quanta[axis] += to_quanta(force * term.separation[axis]);
      bound = math::fma(math::abs(force), term.distance_bound, bound);
      if constexpr (kTakesVirial) virial.add(term.separation, force);
    };
  }

  __device__ __forceinline__ void add(const Pull<Real>& pull) {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) quanta[axis] += to_quanta(pull.force[axis]);
    bound += pull.force_bound();
  }

  /// `Bytes` as for for_each_pair.
  template <int Bytes, class Layout>
  __device__ __forceinline__ void add_pairs(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start) {
    if constexpr (kKnowsLeanPairs) for_each_pair<Bytes, Layout>(launch, seat, start, taker());
    if constexpr (kKnowsLayers) {
      if (!has_layers(launch) || seat.slot >= launch.count) return;
#pragma unroll 1
      for (int at = 0; at < launch.tables.layers.count; ++at) {
        const PairLayer layer = launch.tables.layers.layer[at];
        PairStyles::visit(layer.style, [&](auto tag) {
          for_each_term_of<Layout, typename decltype(tag)::Type>(launch, layer, seat, start, taker());
        });
        for_each_weighted_pair<false>(launch, layer, seat, [&](const Pull<Real>& pull) { add(pull); });
      }
    }
  }

  __device__ __forceinline__ void add_pulls(const Launch<Real>& launch, const Seat& seat) {
    for_each_weighted_pair(launch, seat, [&](const Pull<Real>& pull) { add(pull); });
    for_each_pull(launch, seat, [&](int /*channel*/, const Pull<Real>& pull) { add(pull); });
  }

  /// Gives all the atom's lanes the sum of them.
  __device__ __forceinline__ void join_lanes(const Seat& seat) {
    LOCKSTEP_UNROLL
    for (int level = 0; level < 5; ++level) {
      if (level >= seat.lane_bits) break;
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) quanta[axis] += __shfl_xor_sync(kAllLanes, quanta[axis], 1 << level);
      bound += __shfl_xor_sync(kAllLanes, bound, 1 << level);
    }
  }

  /// Gives all the atom's lanes the force. Returns false if it needs the wide path.
  __device__ __forceinline__ bool finish(const Launch<Real>& launch, const Seat& seat, RowShape shape,
                                         Vec3<double>& force) {
    join_lanes(seat);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      force[axis] = static_cast<double>(static_cast<SignedOf<Real>>(quanta[axis])) * launch.tables.force_quantum;
    }
    bool holds = shape.is_unlisted == 0 && bound < kFastForceLimit<Real>;
    if constexpr (kTakesVirial) {
      // This is at least the sum of the sizes of the virial's terms.
      holds &= bound * max(Real{2}, launch.longest_cutoff) < EnergySum<Real>::kTermLimit;
      __syncwarp();
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        virial.along[axis].for_each_part([&](double part) { add_to_block_sum(axis, holds ? part : 0); });
    }
    return holds;
  }
};

/// Adds the first warp's time in `work` to what the block has spent on pairs.
template <class Work>
__device__ __forceinline__ void time_pairs(Work work) {
  const auto began = static_cast<unsigned>(clock());
  work();
  __syncwarp();
  if (threadIdx.x == 0) block().pair_cycles += static_cast<unsigned>(clock()) - began;
}

template <class Layout, class Real>
__device__ __noinline__ void finish_deferred(const Launch<Real>& launch) {
  const WideView<Real> view(Current<Real>{launch});
  for_each_deferred(launch.lists, launch.count, [&](std::uint32_t slot, bool is_deferred) {
    WideForce wide{};
    if (is_deferred) wide = wide_force<1>(present(launch).tables, view, slot);
    if (kTakesVirial && is_deferred) tally_widely(launch, slot, kVirial, kVirial + 3);
    __syncwarp();
    Point<Real> point = view.points[slot];
    Body<Real> body(launch, slot, point.type);
    if (!wide.is_finite()) raise(launch, Fault(Fault::Kind::force, body.site.id));
    if (wide.is_strained) atomicAdd(&launch.findings->strains, 1);
    finish_atom<Layout>(launch, is_deferred, slot, wide.force, body, point);
  });
}

/// Returns whether this lane is to store the atom's results.
template <class Real>
__device__ __forceinline__ bool claim(const Launch<Real>& launch, const Seat& seat, bool has_force) {
  const bool owns = seat.share == 0 && seat.slot < launch.count;
  if (owns && !has_force) defer(launch.lists, seat.slot);
  return owns && has_force;
}

/// Asks the card's cache for what will be needed soon. Asking for more than this measured slower.
template <class Real>
__device__ __forceinline__ void fetch_ahead(const Launch<Real>& launch, const Seat& seat, std::uint32_t turn) {
  const Lists& lists = launch.lists;
  if (lists.bond_rows > 0) {
    Current<Real>(launch).sites().fetch_ahead(seat.slot);
    Current<Real>(launch).velocities().fetch_ahead(seat.slot);
    prefetch(launch.anchors + seat.slot);
    for (std::uint32_t row = 1; row < lists.bond_rows; ++row)
      prefetch(seat.first_entry(lists.bond_partner, lists.bond_rows) + row * kWarp);
  } else if (turn + warps() < block().tiles) {
    const Seat later(0, tile_after(seat.tile, warps()));
    prefetch(lists.shape + later.slot);
    prefetch(lists.tile_rows + later.tile);
    prefetch(later.first_entry(lists.neighbours, lists.pair_rows));
    prefetch(later.first_entry(lists.neighbours, lists.pair_rows) + kWarp);
    if (turn + 2 * warps() < block().tiles)
      prefetch(Seat(0, tile_after(seat.tile, 2 * warps())).first_entry(lists.stretches, 1));
  }
}

template <class Real>
__device__ __forceinline__ void visit_streaming_tile(const Launch<Real>& launch, const Seat& seat, std::uint32_t turn) {
  const Current<Real> current(launch);
  Vec3<double> force;
  Point<Real> point;
  bool has_force = true;
  if (block().pass.computes_forces) {
    const RowStart<Real> start(launch, seat);
    fetch_ahead(launch, seat, turn);
    ForceSum<Real> sum;
    time_pairs([&] {
      warm_ahead(launch, seat, turn);
      sum.template add_pairs<64, Streaming>(launch, seat, start);
    });
    if (for_each_bond<3>(launch, seat, start, sum.taker())) atomicAdd(&launch.findings->strains, 1);
    sum.add_pulls(launch, seat);
    has_force = sum.finish(launch, seat, start.shape, force);
    point.type = start.point.type;
  } else {
    force = current.forces().load(seat.slot);
    point.type = current.points()[seat.slot].type;
  }
  __syncwarp();
  Body<Real> body(launch, seat.slot, point.type);
  finish_atom<Streaming>(launch, claim(launch, seat, has_force), seat.slot, force, body, point);
}

/// A warp's one tile. Memory is kept up to date too, so a tile can be dropped and loaded again between any two passes.
template <class Real>
class ResidentTile {
 public:
  __device__ __forceinline__ explicit ResidentTile(const Launch<Real>& launch)
      : launch_(launch),
        seat_(resident_seat(launch.lists)),
        start_(launch, seat_),
        body_(launch, seat_.slot, start_.point.type) {}

  __device__ __forceinline__ void visit() {
    const Current<Real> current(launch_);
    Vec3<double> force;
    bool has_force = true;
    if (block().pass.computes_forces) {
      Vec3<double> first_partner{};
      if (start_.shape.bonds != 0) first_partner = current.sites().load(start_.first_partner).position;
      ForceSum<Real> sum;
      time_pairs([&] { sum.template add_pairs<128, Resident>(launch_, seat_, start_); });
      if (start_.shape.bonds != 0 &&
          for_each_bond<1>(launch_, seat_, start_.shape, body_.site.position, first_partner, sum.taker())) {
        atomicAdd(&launch_.findings->strains, 1);
      }
      sum.add_pulls(launch_, seat_);
      has_force = sum.finish(launch_, seat_, start_.shape, force);
    } else {
      force = current.forces().load(seat_.slot);
    }
    finish_atom<Resident>(launch_, claim(launch_, seat_, has_force), seat_.slot, force, body_, start_.point);
  }

 private:
  const Launch<Real>& launch_;
  const Seat seat_;
  RowStart<Real> start_;
  Body<Real> body_;
};

}  // namespace
}  // namespace lockstep::gpu
