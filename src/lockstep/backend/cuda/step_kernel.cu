// The one kernel. It stays on the card for many steps, with a barrier across the grid between passes, and decides by
// itself when to sort and list again. Styles and operations are switches inside it, so it is compiled only once for
// each precision (LOCKSTEP_REAL) and layout (LOCKSTEP_LAYOUT), however many there are.

#include "lockstep/backend/cuda/list_phase.cuh"
#include "lockstep/backend/cuda/observe_phase.cuh"
#include "lockstep/backend/cuda/pass_phase.cuh"
#include "lockstep/backend/cuda/sort_phase.cuh"

namespace lockstep::gpu {
namespace {

/// About a tenth of a second, so that a card that drives a display is never held for long.
constexpr long long kMostCyclesPerLaunch = 200'000'000;

__device__ __forceinline__ void copy_operations(void* to, const void* from, int count) {
  static_assert(sizeof(Operation) % sizeof(uint4) == 0);
  for (unsigned at = threadIdx.x; at < count * (sizeof(Operation) / sizeof(uint4)); at += blockDim.x) {
    static_cast<uint4*>(to)[at] = static_cast<const uint4*>(from)[at];
  }
}

template <class Real>
__device__ __forceinline__ void enter(const Launch<Real>& launch) {
  copy_operations(operations(), launch.operations, launch.operation_count);
  for (int channel = warp(); channel < kChannels; channel += warps()) reduce::warp_clear(block_sums[channel]);
  __syncthreads();
  if (threadIdx.x == 0) {
    block() = {.progress = launch.progress,
               .barrier = launch.barrier,
               .pass = launch.progress.sequence.next(operations()),
               .carried = launch.progress.is_stale ? kVoteStale : std::uint64_t{0},
               .first_tile = launch.lists.first_tile[blockIdx.x],
               .tiles = launch.lists.first_tile[blockIdx.x + 1] - launch.lists.first_tile[blockIdx.x],
               .next_tile = warps(),
               .started = clock64()};
  }
  __syncthreads();
}

template <class Layout, class Real>
__device__ __forceinline__ void rebuild(const Launch<Real>& launch) {
  BlockState& state = block();
  if (threadIdx.x == 0) state.building_cycles -= clock64();
  sort_atoms(launch);
  const long long sorted = clock64();
  build_lists<Layout>(launch);
  if (threadIdx.x == 0) {
    state.busy_cycles += clock64() - sorted;
    state.building_cycles += clock64();
    state.carried &= ~(kVoteStale | kVoteRunners);
    state.runners = 0;
    ++state.list_builds;
  }
  __syncthreads();
}

/// One thread of each block goes on to the next pass.
__device__ __forceinline__ void plan_next_pass() {
  BlockState& state = block();
  state.before_pass = state.progress;
  state.progress.moved ^= state.pass.moves ? 1 : 0;
  state.progress.sequence.complete(state.pass);
  state.pass = state.progress.sequence.next(operations());
}

/// The block must have passed a barrier since its visits.
template <class Layout, class Real>
__device__ __forceinline__ void finish_pass(const Launch<Real>& launch) {
  BlockState& state = block();
  if (state.deferred != 0) finish_deferred<Layout>(launch);
  if (!state.pass.gathers) {
    grid_barrier(launch.barrier_counters, plan_next_pass);
    return;
  }
  Operation& operation = operations()[state.pass.stop];
  total_block_sums(launch.sums, launch.barrier_counters, sum_count(operation));
  if (threadIdx.x == 0) {
    resolve(operation, state.totals, state.pass.clock);
    plan_next_pass();
  }
  __syncthreads();
}

template <class Real>
__device__ __forceinline__ void run_passes(Streaming /*layout*/, const Launch<Real>& launch) {
  if (threadIdx.x == 0) block().busy_cycles -= clock64();
  for_each_tile<Streaming>(launch.lists,
                           [&](const Seat& seat, std::uint32_t turn) { visit_streaming_tile(launch, seat, turn); });
  __syncthreads();
  if (threadIdx.x == 0) block().busy_cycles += clock64();
  finish_pass<Streaming>(launch);
  if (is_carried(kVoteRunners) && !is_carried(kVoteStale | kVoteFault)) check_runners(launch);
}

/// Goes on for as long as nothing else needs the registers.
template <class Real>
__device__ __forceinline__ void run_passes(Resident /*layout*/, const Launch<Real>& launch) {
  const BlockState& state = block();
  ResidentTile<Real> tile(launch);
  constexpr int kMostPasses = 1000;  // between two looks at the clock
  for (int passes = 0;;) {
    tile.visit();
    const bool gathers = state.pass.gathers;
    __syncthreads();
    if (state.deferred != 0 || gathers) break;
    meet_other_blocks(launch.barrier_counters, plan_next_pass);
    if (state.carried != 0 || state.progress.sequence.is_done() || ++passes == kMostPasses) return;
  }
  finish_pass<Resident>(launch);
}

template <class Layout, class Real>
__device__ __forceinline__ void leave(const Launch<Real>& launch) {
  BlockState& state = block();
  if (blockIdx.x != 0) return;
  Report& report = *launch.report;
  copy_operations(launch.operations, operations(), launch.operation_count);
  copy_operations(&report + 1, operations(), launch.operation_count);
  if (threadIdx.x < kChannels)
    report.totals.channel[threadIdx.x] = finish_total(threadIdx.x, state.totals[threadIdx.x], true);
  if (threadIdx.x == kWarp) {
    state.progress.is_stale = is_carried(kVoteStale);
    report.progress = is_carried(kVoteFault) ? state.before_pass : state.progress;
    report.barrier = state.barrier;
    report.list_builds = state.list_builds;
  }
  for (unsigned other = threadIdx.x; other < gridDim.x && !Layout::kIsResident; other += blockDim.x) {
    report.busy_cycles[other] = launch.busy_cycles[other];
  }
  if (threadIdx.x == 2 * kWarp) report.findings = *launch.findings;
  __syncthreads();
  if (threadIdx.x == 0)
    asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(&report.launch), "r"(launch.number) : "memory");
}

template <class Real, class Layout>
__global__ void __launch_bounds__(Layout::kThreads, 1) run_steps(const __grid_constant__ Launch<Real> launch) {
  BlockState& state = block();
  enter(launch);
  while (!state.progress.sequence.is_done() && !is_carried(kVoteFault)) {
    if (state.pass.computes_forces) {
      // Between steps the host can replace the lists.
      if (is_carried(kVoteStop)) break;
      if (is_carried(kVoteStale)) rebuild<Layout>(launch);
    }
    if (threadIdx.x == 0 && clock64() - state.started > kMostCyclesPerLaunch) vote(kVoteStop);
    run_passes(Layout{}, launch);
  }
  if (threadIdx.x == 0) {
    launch.busy_cycles[blockIdx.x] = static_cast<float>(state.busy_cycles);
    atomicAdd(&launch.findings->building_cycles, state.building_cycles);
    atomicAdd(&launch.findings->pair_cycles, state.pair_cycles);
  }
  if (launch.observes && state.progress.sequence.is_done() && !is_carried(kVoteFault)) {
    tally_atoms<Layout>(launch);
    total_block_sums(launch.sums, launch.barrier_counters, kChannels);
  } else {
    grid_barrier(launch.barrier_counters);
  }
  finish_warming();
  leave<Layout>(launch);
}

}  // namespace

template <>
const void* step_kernel<LOCKSTEP_REAL, LOCKSTEP_LAYOUT>() {
  return reinterpret_cast<const void*>(run_steps<LOCKSTEP_REAL, LOCKSTEP_LAYOUT>);
}

}  // namespace lockstep::gpu
