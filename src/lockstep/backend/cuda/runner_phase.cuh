#pragma once

// Looks around the atoms that have gone more than half the skin, for a pair that the lists would miss (see CellGrid).

#include "lockstep/backend/cuda/atom_arrays.cuh"

namespace lockstep::gpu {
namespace {

/// A block notes its runners in its own stretch of an array that is idle between sorts.
template <class Real>
__device__ __forceinline__ std::uint32_t* runner_slots(const Launch<Real>& launch) {
  return reinterpret_cast<std::uint32_t*>(launch.cell_and_rank) + block().first_tile * kWarp;
}

/// A small system builds its lists in hardly more time than looking would take, and a domain has yet to move its
/// ghosts.
template <class Layout, class Real>
__device__ __forceinline__ void note_move(const Launch<Real>& launch, std::uint32_t slot,
                                          const Vec3<std::uint32_t>& now, const Vec3<std::uint32_t>& anchor) {
  if (!present(launch).grid.is_runner(now, anchor)) return;
  if (Layout::kIsResident || is_errand(launch) || present(launch).grid.is_lost(now, anchor)) {
    vote(kVoteStale);
    return;
  }
  // With more, a pair is about to be missed anyway.
  constexpr std::uint32_t kAtomsPerRunner = 100;
  const std::uint32_t earlier = atomicAdd(&block().runners, 1);
  runner_slots(launch)[earlier] = slot;
  vote(kVoteRunners);
  if (earlier > block().tiles * kWarp / kAtomsPerRunner + kWarp) vote(kVoteStale);
}

template <class Real>
__device__ __forceinline__ void check_runners(const Launch<Real>& launch) {
  constexpr std::uint32_t kThreadsPerRow = 4;
  constexpr int kAtOnce = 10;
  BlockState& state = block();
  const CellGrid& grid = present(launch).grid;
  const Sites sites = Current<Real>(launch).sites();
  const auto anchor = [&](std::uint32_t slot) { return load_whole(launch.anchors + slot).place; };
  const auto now = [&](std::uint32_t slot) {
    return Space<Real>::anchors(present(launch).tables.space.fractions(sites.load(slot).position));
  };

  const std::uint32_t per_runner = grid.row_count() * kThreadsPerRow;
  const std::uint32_t tasks = state.runners * per_runner;
  for (std::uint32_t task = threadIdx.x; task < tasks; task += blockDim.x) {
    const std::uint32_t slot = runner_slots(launch)[task / per_runner];
    const Runner runner(grid, anchor(slot), now(slot));
    grid.for_each_run(launch.cell_start, runner.place(), task % per_runner / kThreadsPerRow,
                      [&](std::uint32_t first, std::uint32_t end) {
                        for (first += task % kThreadsPerRow; first < end; first += kAtOnce * kThreadsPerRow) {
                          // Loads go out together: this phase is all latency.
                          Vec3<std::uint32_t> others[kAtOnce];
                          LOCKSTEP_UNROLL
                          for (int k = 0; k < kAtOnce; ++k)
                            others[k] = anchor(min(first + k * kThreadsPerRow, end - 1));
                          std::uint32_t suspects = 0;
                          LOCKSTEP_UNROLL
                          for (int k = 0; k < kAtOnce; ++k) suspects |= runner.suspects(others[k]) ? 1U << k : 0;
                          for (; suspects != 0; suspects &= suspects - 1) {
                            const std::uint32_t other =
                                first + (__ffs(static_cast<int>(suspects)) - 1) * kThreadsPerRow;
                            if (other < end && runner.touches(now(other))) vote(kVoteStale);
                          }
                        }
                      });
  }
  // The barrier adds to the votes that are carried.
  __syncthreads();
  if (threadIdx.x == 0) state.carried &= ~kVoteRunners;
  meet_other_blocks(launch.barrier_counters, [&] { state.runners = 0; });
}

}  // namespace
}  // namespace lockstep::gpu
