#pragma once

// What the layers of a pair style must know of each atom before a pass: its charge, its velocity or its density.

#include "lockstep/backend/cuda/layer_pairs.cuh"
#include "lockstep/backend/cuda/pass_phase.cuh"
#include "lockstep/backend/cuda/sort_phase.cuh"

namespace lockstep::gpu {
namespace {

/// Calls work(seat, start) for each tile of the block, with all the lanes of a warp.
template <class Layout, class Real, class Work>
__device__ __forceinline__ void for_each_row(const Launch<Real>& launch, Work work) {
  if (threadIdx.x == 0) block().busy_cycles -= clock64();
  for_each_tile<Layout>(launch.lists, [&](const Seat& seat, std::uint32_t turn) {
    const RowStart<Real> start(launch, seat);
    time_pairs([&] {
      if constexpr (!Layout::kIsResident) warm_ahead(launch, seat, turn);
      work(seat, start);
    });
  });
  __syncthreads();
  if (threadIdx.x == 0) {
    block().busy_cycles += clock64();
    block().next_tile = warps();
  }
  __syncthreads();
}

template <class Real>
__device__ __noinline__ std::uint64_t unlisted_density(std::uint32_t slot) {
  const Launch<Real>& launch = own_launch();
  return wide_density(launch.tables, WideView<Real>(Current<Real>{launch}), slot);
}

template <class Layout, class Real>
__device__ __forceinline__ void note_densities(const Launch<Real>& launch) {
  const FieldTable<Real> table = launch.tables.pairs;
  const PairLayer metal = launch.tables.layers.metal;
  const Piece<Real>* const pieces = launch.tables.layers.pieces;
  for_each_row<Layout>(launch, [&](const Seat& seat, const RowStart<Real>& start) {
    std::uint64_t density = 0;
    auto potential = load_layer<Eam, Real>(table, metal, 0);
    const auto add = [&](int column, const Vec3<Real>& separation, std::uint32_t /*other*/, bool is_real) {
      if (!metal.is_uniform) potential = load_layer<Eam, Real>(table, metal, column);
      density += density_from(potential, pieces, is_real ? math::norm_squared(separation) : potential.cutoff_squared);
    };
    for_each_neighbour<kNeighboursAtOnce<Eam, Real>, Layout>(launch, seat, start, add);
    for (int level = 0; level < seat.lane_bits; ++level) density += __shfl_xor_sync(kAllLanes, density, 1 << level);
    if (seat.share != 0 || seat.slot >= launch.count) return;
    if (start.shape.is_unlisted != 0) density = unlisted_density<Real>(seat.slot);
    note_density(launch.tables.layers, seat.slot, static_cast<int>(start.point.type), density);
  });
}

template <class Real>
__device__ __noinline__ void note_charges_and_motions(bool is_newly_sorted) {
  const Launch<Real>& launch = own_launch();
  const Current<Real> current(launch);
  const PairLayers<Real>& layers = launch.tables.layers;
  if (layers.charges != nullptr && is_newly_sorted) {
    for_each_slot(launch.count, [&](std::uint32_t slot) {
      layers.charges[slot] = layers.charge_of_index[current.records()[slot].index];
    });
  }
  if (layers.motions == nullptr) return;
  PairRun run = launch.pair_run;
  if (launch.motion.carried != 0 && moving_box() != nullptr && !is_errand(launch)) run.flow = moving_box()->flow;
  if (blockIdx.x == 0 && threadIdx.x == blockDim.x - 1) note_baths(layers, run, block().pass.clock);
  for_each_slot(launch.count, [&](std::uint32_t slot) {
    const Site site = current.sites().load(slot);
    note_motion(layers, slot, run.felt(site.position, current.velocities().load(slot)), site.id);
  });
}

/// Whether every step needs prepare_layers(), and not only one that sorts.
template <class Real>
__device__ __forceinline__ bool has_changing_traits(const Launch<Real>& launch) {
  return has_layers(launch) && (launch.tables.layers.motions != nullptr || launch.tables.layers.embeddings != nullptr);
}

/// All threads of the grid call this before a pass that computes forces.
template <class Layout, class Real>
__device__ __forceinline__ void prepare_layers(const Launch<Real>& launch, bool is_newly_sorted) {
  const PairLayers<Real>& layers = launch.tables.layers;
  const bool has_new_traits = layers.motions != nullptr || (layers.charges != nullptr && is_newly_sorted);
  if (has_new_traits) note_charges_and_motions<Real>(is_newly_sorted);
  if (layers.embeddings != nullptr) note_densities<Layout>(launch);
  if (has_new_traits || layers.embeddings != nullptr) grid_barrier(launch.barrier_counters);
}

}  // namespace
}  // namespace lockstep::gpu
