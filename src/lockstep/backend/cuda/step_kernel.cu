// The one kernel. It stays on the card for many steps, with a barrier across the grid between passes, and decides by
// itself when to sort and list again. Styles and operations are switches inside it, so it is compiled only once for
// each precision (LOCKSTEP_REAL), layout (LOCKSTEP_LAYOUT) and scope (LOCKSTEP_SCOPE), however many there are.

#include "lockstep/backend/cuda/layer_phase.cuh"
#include "lockstep/backend/cuda/list_phase.cuh"
#include "lockstep/backend/cuda/observe_phase.cuh"
#include "lockstep/backend/cuda/pass_phase.cuh"
#include "lockstep/backend/cuda/sort_phase.cuh"

namespace lockstep::gpu {
namespace {

__device__ __forceinline__ void copy_plan(void* to, const uint4* from, int size) {
  for (int at = static_cast<int>(threadIdx.x); at < size; at += static_cast<int>(blockDim.x))
    static_cast<uint4*>(to)[at] = from[at];
}

/// General operations are kept out of the loop that computes the forces.
__device__ __forceinline__ Pass next_pass(const PassSequence& sequence) {
  const Pass pass = sequence.next(operations());
  return pass.is_general && pass.computes_forces ? pass.forces_alone() : pass;
}

template <class Real>
__device__ __forceinline__ void enter(const Launch<Real>& launch) {
  copy_plan(dynamic_storage, launch.plan, launch.plan_size);
  for (int channel = warp(); channel < kChannels; channel += warps()) reduce::warp_clear(block_sums[channel]);
  __syncthreads();
  if (threadIdx.x == 0) {
    block() = {.progress = launch.progress,
               .barrier = launch.barrier,
               .pass = launch.errand.is_given ? launch.errand.pass : next_pass(launch.progress.sequence),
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
  if (kIsStreaming && blockIdx.x == 0 && threadIdx.x == 0) *launch.lists.pool.taken = 0;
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
  if (state.pass.moves) enter_next_space();
  state.progress.sequence.complete(state.pass);
  const Clock clock = state.progress.sequence.clock();
  if (clock.step < state.repeats_until) {
    state.pass.clock = clock;
    return;
  }
  state.pass = next_pass(state.progress.sequence);
  if (!state.pass.computes_forces || !state.pass.ends_step) return;
  std::int64_t until = state.progress.sequence.last_step();
  for (int index = 0; index < state.pass.stop; ++index) {
    if (operations()[index].due > clock.step) until = min(until, operations()[index].due);
  }
  state.repeats_until = until;
}

/// Takes the sums of a pass, and goes on to the next.
template <class Real>
__device__ __noinline__ void finish_gathering(const Launch<Real>& launch) {
  Operation& operation = operations()[block().pass.stop];
  const int first = first_gathered();
  total_block_sums(launch.sums, launch.barrier_counters, first + operation.sums, plan_next_pass);
  if (threadIdx.x == 0) {
    resolve(operation, cells(launch), block().totals + first);
    block().virial_sums = 0;
  }
  if (const int component = static_cast<int>(threadIdx.x) - kWarp; component >= 0 && component < first)
    cells(launch)[launch.motion.virial + component] = finish_total(kVirial, block().totals[component], true);
  __syncthreads();
}

/// A full kernel tallies for a barostat too, so it has this once, out of line.
template <class Layout>
__device__ __noinline__ void tally_apart(int first) {
  tally_atoms<Layout>(own_launch(), first);
  __syncthreads();
  if (threadIdx.x == 0) {
    block().next_tile = warps();
    block().virial_sums = first == kVirial ? own_launch().motion.virial_components : 0;
  }
  __syncthreads();
}

template <class Real>
__device__ __noinline__ void total_observations(const Launch<Real>& launch) {
  total_block_sums(launch.sums, launch.barrier_counters, kChannels, [] {});
}

/// The block must have passed a barrier since its visits.
template <class Layout, class Real>
__device__ __forceinline__ void finish_pass(const Launch<Real>& launch) {
  BlockState& state = block();
  if (state.deferred != 0) finish_deferred<Layout>(present(launch));
  if (state.pass.gathers) {
    finish_gathering(present(launch));
  } else if (state.pass.is_forces_alone()) {
    // The block goes on with its own atoms, so it need not wait for the others.
    __syncthreads();
    if (threadIdx.x == 0) {
      state.next_tile = warps();
      plan_next_pass();
    }
    __syncthreads();
  } else {
    grid_barrier(launch.barrier_counters, plan_next_pass);
  }
}

__device__ __noinline__ void prepare(int operation_count) {
  prepare_operations(operations(), reinterpret_cast<double*>(operations() + operation_count), block().pass);
}

template <class Real>
__device__ __noinline__ void follow_schedule(const Launch<Real>& launch) {
  const FieldSchedule& schedule = launch.fields;
  const auto* const row = reinterpret_cast<const Real*>(schedule.row(block().pass.clock.step));
  const auto pair_fields = static_cast<std::uint32_t>(schedule.pair_bytes / sizeof(Real));
  for_each_slot(pair_fields + schedule.bond_bytes / sizeof(Real), [&](std::uint32_t at) {
    const Real* const field =
        at < pair_fields ? launch.tables.pairs.fields + at : launch.tables.bonds.fields + (at - pair_fields);
    *const_cast<Real*>(field) = row[at];
  });
  grid_barrier(launch.barrier_counters);
}

// These return whether the last of their passes is still to be finished.

template <class Real>
__device__ __forceinline__ bool run_passes(Streaming /*layout*/, const Launch<Real>& launch) {
  if (threadIdx.x == 0) block().busy_cycles -= clock64();
  for_each_tile<Streaming>(launch.lists,
                           [&](const Seat& seat, std::uint32_t turn) { visit_streaming_tile(launch, seat, turn); });
  __syncthreads();
  if (threadIdx.x == 0) block().busy_cycles += clock64();
  return true;
}

/// Goes on for as long as nothing else needs the registers.
template <class Real>
__device__ __forceinline__ bool run_passes(Resident /*layout*/, const Launch<Real>& launch) {
  const BlockState& state = block();
  ResidentTile<Real> tile(launch);
  constexpr int kMostPasses = 1000;  // between two looks at the clock
  for (int passes = 0;;) {
    tile.visit();
    const bool ends_step = state.pass.ends_step;
    __syncthreads();
    if (state.deferred != 0 || !ends_step) return true;
    meet_other_blocks(launch.barrier_counters, plan_next_pass);
    const bool is_plain = !state.pass.prepares && launch.fields.rows == nullptr && moving_box() == nullptr &&
                          !has_changing_traits(launch);
    if (state.carried != 0 || !is_plain || ++passes == kMostPasses) return false;
  }
}

template <class Layout, class Real>
__device__ __forceinline__ void take_passes(const Launch<Real>& launch) {
  const Pass& pass = block().pass;
  const bool moves_box = moving_box() != nullptr && pass.moves;
  if (pass.prepares || moves_box) {
    if (threadIdx.x == 0 && pass.prepares) prepare(launch.operation_count);
    __syncwarp();
    if (warp() == 0 && moves_box) fit_next_space();
    __syncthreads();
  }
  if (pass.is_general) {
    visit_generally<Layout>(present(launch));
    __syncthreads();
  } else if (!run_passes(Layout{}, launch)) {
    return;
  }
  finish_pass<Layout>(launch);
  if constexpr (!Layout::kIsResident) {
    if (is_carried(kVoteRunners) && !is_carried(kVoteStale | kVoteFault)) check_runners(launch);
  }
}

template <class Layout, class Real>
__device__ __forceinline__ void prepare_forces(const Launch<Real>& launch) {
  const bool is_stale = is_carried(kVoteStale);
  if (is_stale) rebuild<Layout>(launch);
  if (launch.fields.rows != nullptr) follow_schedule(launch);
  if constexpr (kKnowsLayers) {
    if (has_layers(launch)) prepare_layers<Layout>(launch, is_stale);
  }
  if constexpr (kIsFullKernel) {
    if (launch.motion.virial != BoxMotion::kNone) tally_apart<Layout>(kVirial);
  }
  if constexpr (kTakesVirial) {
    if (threadIdx.x == 0) block().virial_sums = 3;
    __syncthreads();
  }
}

template <class Layout, class Real>
__device__ __forceinline__ void leave(const Launch<Real>& launch) {
  BlockState& state = block();
  if (blockIdx.x != 0) return;
  Report& report = *launch.report;
  copy_plan(launch.plan_on_card, dynamic_storage, launch.plan_size);
  copy_plan(&report + 1, dynamic_storage, launch.plan_size);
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
  copy_launch(launch);
  BlockState& state = block();
  enter(launch);
  while (!state.progress.sequence.is_done() && !is_carried(kVoteFault)) {
    if (state.pass.computes_forces) {
      // Between steps the host can replace the lists.
      if (is_carried(kVoteStop)) break;
      if (!is_errand(launch) || launch.errand.prepares_forces) prepare_forces<Layout>(launch);
    }
    if (is_errand(launch) && !launch.errand.takes_pass) break;
    if (threadIdx.x == 0 && (launch.pauses || clock64() - state.started > launch.most_cycles)) vote(kVoteStop);
    take_passes<Layout>(launch);
    if (is_errand(launch)) break;
  }
  if (threadIdx.x == 0) {
    launch.busy_cycles[blockIdx.x] = static_cast<float>(state.busy_cycles);
    atomicAdd(&launch.findings->building_cycles, state.building_cycles);
    atomicAdd(&launch.findings->pair_cycles, state.pair_cycles);
  }
  if (launch.observes && state.progress.sequence.is_done() && !is_carried(kVoteFault)) {
    if constexpr (kFollowsBox) {
      tally_apart<Layout>(0);
    } else {
      tally_atoms<Layout>(launch, 0);
    }
    total_observations(launch);
  } else {
    grid_barrier(launch.barrier_counters);
  }
  finish_warming();
  leave<Layout>(launch);
}

}  // namespace

template <>
const void* step_kernel<LOCKSTEP_REAL, LOCKSTEP_LAYOUT, Scope::LOCKSTEP_SCOPE>() {
  return reinterpret_cast<const void*>(run_steps<LOCKSTEP_REAL, LOCKSTEP_LAYOUT>);
}

}  // namespace lockstep::gpu
