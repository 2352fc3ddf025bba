#pragma once

// Sorts the atoms by cell: a counting sort over the whole grid.

#include "lockstep/backend/cuda/atom_arrays.cuh"

namespace lockstep::gpu {
namespace {

__shared__ std::uint32_t warp_count[kMostWarps];

__device__ __forceinline__ std::uint32_t warp_sum(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  for (int distance = kWarp / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
#endif
}

template <class Work>
__device__ __forceinline__ void for_each_slot(std::uint32_t count, Work work) {
  // Warps are dealt to the blocks in turn, so that a small system uses every multiprocessor.
  const std::uint32_t first = (warp() * gridDim.x + blockIdx.x) * kWarp + lane();
  for (std::uint32_t slot = first; slot < count; slot += gridDim.x * blockDim.x) work(slot);
}

/// Turns the cells' counts into their first slots, and clears the counts. Each warp scans one stretch.
template <class Real>
__device__ __forceinline__ void scan_cells(const Launch<Real>& launch) {
  // Four cells at a time, up to and including the one after the last.
  const std::uint32_t fours = launch.grid.cell_count() / 4 + 1;
  const std::uint32_t per_warp = (fours + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x) * kWarp;
  const std::uint32_t first = (blockIdx.x * warps() + warp()) * per_warp;
  const std::uint32_t end = min(first + per_warp, fours);
  auto* const counts = reinterpret_cast<uint4*>(launch.cell_count);

  std::uint32_t own = 0;
  for (std::uint32_t at = first + lane(); at < end; at += kWarp) {
    const uint4 four = counts[at];
    own += four.x + four.y + four.z + four.w;
  }
  own = warp_sum(own);
  if (lane() == 0) warp_count[warp()] = own;
  __syncthreads();
  if (warp() == 0) {
    const std::uint32_t total = warp_sum(lane() < warps() ? warp_count[lane()] : 0);
    if (lane() == 0) launch.block_count[blockIdx.x] = total;
  }
  grid_barrier(launch.barrier_counters);
  if (first >= end) return;

  std::uint32_t before = lane() < warp() ? warp_count[lane()] : 0;
#pragma unroll 5
  for (unsigned other = lane(); other < blockIdx.x; other += kWarp) before += launch.block_count[other];
  before = warp_sum(before);
  for (std::uint32_t base = first; base < end; base += kWarp) {
    const std::uint32_t at = base + lane();
    const uint4 four = at < end ? counts[at] : uint4{};
    const std::uint32_t in_four = four.x + four.y + four.z + four.w;
    std::uint32_t through = in_four;
    LOCKSTEP_UNROLL
    for (unsigned distance = 1; distance < kWarp; distance *= 2) {
      const std::uint32_t lower = __shfl_up_sync(kAllLanes, through, distance);
      through += lane() >= distance ? lower : 0;
    }
    const std::uint32_t start = before + through - in_four;
    if (at < end) {
      reinterpret_cast<uint4*>(launch.cell_start)[at] = {start, start + four.x, start + four.x + four.y,
                                                         start + in_four - four.w};
      counts[at] = uint4{};
    }
    before += __shfl_sync(kAllLanes, through, kWarp - 1);
  }
}

template <class Real>
__device__ __forceinline__ void sort_atoms(const Launch<Real>& launch) {
  const Current<Real> current(launch);
  const Space<Real>& space = present(launch).tables.space;

  for_each_slot(launch.count, [&](std::uint32_t slot) {
    const std::uint32_t cell = launch.grid.cell_of(space.anchors(space.fractions(current.sites().load(slot).position)));
    launch.cell_and_rank[slot] = {cell, atomicAdd(launch.cell_count + cell, 1)};
  });
  grid_barrier(launch.barrier_counters);
  scan_cells(launch);
  grid_barrier(launch.barrier_counters);

  for_each_slot(launch.count, [&](std::uint32_t from) {
    const uint2 place = launch.cell_and_rank[from];
    const Site site = current.sites().load(from);
    const Record record = load_whole(current.records() + from);
    const Vec3<double> velocity = current.velocities().load(from);
    Point<Real> point{{}, launch.tables.atom_types > 1 ? current.points()[from].type : 0};
    const std::uint32_t to = launch.cell_start[place.x] + place.y;
    current.sites(1).store(to, site);
    current.records(1)[to] = record;
    current.velocities(1).store(to, velocity);
    launch.anchors[to] = {locate(space, site.position, point), 0};
    current.points(1)[to] = point;
    if (launch.slot_of != nullptr) launch.slot_of[record.index] = to;
  });
  grid_barrier(launch.barrier_counters, [] {
    block().progress.moved ^= 1;
    block().progress.sorted ^= 1;
  });
}

}  // namespace
}  // namespace lockstep::gpu
