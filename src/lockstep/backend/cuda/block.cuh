#pragma once

// The state that a block keeps through a launch, and how blocks wait for each other.

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/reduce/collective.cuh"

namespace lockstep::gpu {
namespace {

constexpr Scope kScope = Scope::LOCKSTEP_SCOPE;
constexpr bool kIsStreaming = !LOCKSTEP_LAYOUT::kIsResident;
constexpr bool kIsFullKernel = kScope != Scope::lean && kScope != Scope::piston;
constexpr bool kKnowsLeanPairs = kScope != Scope::layered;
constexpr bool kKnowsLayers = kScope == Scope::layered || kScope == Scope::any;
constexpr bool kTakesVirial = kScope == Scope::piston;
constexpr bool kFollowsBox = kScope != Scope::lean;

constexpr unsigned kAllLanes = 0xffffffffU;

/// What threads tell the whole grid at the next barrier. Each is a field of its counter, above the one for arrivals.
constexpr std::uint64_t kArrivals = 0xfff;
enum Vote : std::uint64_t {
  kVoteStale = kArrivals << 12,
  kVoteStop = kArrivals << 24,
  kVoteFault = kArrivals << 36,
  kVoteRunners = kArrivals << 48,
};

/// Every block holds the same progress and pass. They are in shared memory to leave the registers to the pair loop.
struct BlockState {
  Progress progress;
  BarrierState barrier;
  Pass pass;
  std::int64_t repeats_until;  // the pass comes again at each step before this
  Progress before_pass;        // what a fault goes back to
  std::uint64_t votes;         // of this block, for the next barrier
  std::uint64_t carried;       // by any block, at any barrier since they were last cleared
  std::uint32_t first_tile;
  std::uint32_t tiles;
  std::uint32_t next_tile;
  std::uint32_t deferred;  // atoms that wait for the wide path
  std::uint32_t runners;
  std::uint32_t list_builds;
  int virial_sums;  // the first so many of the block's sums hold a virial, which waits for the next gathering
  long long started;
  long long building_cycles;
  long long pair_cycles;
  long long busy_cycles;
  double totals[kChannels];
};

// Raw storage, since __shared__ variables cannot have constructors.
__shared__ uint4 block_storage[(sizeof(BlockState) + sizeof(uint4) - 1) / sizeof(uint4)];
__shared__ reduce::Accumulator block_sums[kChannels];
extern __shared__ uint4 dynamic_storage[];  // the operations come first, and then the cells

__device__ __forceinline__ BlockState& block() { return *reinterpret_cast<BlockState*>(block_storage); }
__device__ __forceinline__ Operation* operations() { return reinterpret_cast<Operation*>(dynamic_storage); }

template <class Real>
__device__ __forceinline__ double* cells(const Launch<Real>& launch) {
  return reinterpret_cast<double*>(operations() + launch.operation_count);
}

/// Domains are always streamed.
template <class Real>
__device__ __forceinline__ bool is_errand(const Launch<Real>& launch) {
  return kIsStreaming && launch.errand.is_given;
}

__device__ __forceinline__ unsigned lane() { return threadIdx.x % kWarp; }
__device__ __forceinline__ unsigned warp() { return threadIdx.x / kWarp; }
__device__ __forceinline__ unsigned warps() { return blockDim.x / kWarp; }

__device__ __forceinline__ void vote(Vote what) {
  const std::uint64_t one = what & -what;
  atomicOr(reinterpret_cast<unsigned*>(&block().votes) + (one >> 32 != 0 ? 1 : 0),
           static_cast<unsigned>(one | one >> 32));
}

__device__ __forceinline__ bool is_carried(std::uint64_t votes) { return (block().carried & votes) != 0; }

__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Waits for every block, and gathers the votes in the same atomic operation. One thread of each block runs
/// `meanwhile`, in another warp than the one that waits. The block's threads must have met since their last vote or
/// store.
template <class Meanwhile>
__device__ __forceinline__ void meet_other_blocks(std::uint64_t* counters, Meanwhile meanwhile) {
  BlockState& state = block();
  if (threadIdx.x == 0) {
    const int turn = state.barrier.turn;
    std::uint64_t* const counter = counters + turn * kCounterSpacing;
    const std::uint64_t before = state.barrier.passed[turn];
    const std::uint64_t carried = state.carried;
    asm volatile("red.release.gpu.global.add.u64 [%0], %1;" ::"l"(counter), "l"(state.votes + 1) : "memory");
    state.votes = 0;
    state.barrier.turn = turn ^ 1;
    std::uint64_t now;
    do {
      asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(now) : "l"(counter) : "memory");
    } while (((now - before) & kArrivals) != gridDim.x);
    state.barrier.passed[turn] = now;
    state.carried = carried | ((now - before) & ~kArrivals);
  } else if (threadIdx.x == kWarp) {
    state.next_tile = warps();
    meanwhile();
  }
  __syncthreads();
}

template <class Meanwhile>
__device__ __forceinline__ void grid_barrier(std::uint64_t* counters, Meanwhile meanwhile) {
  __syncthreads();
  meet_other_blocks(counters, meanwhile);
}

__device__ __forceinline__ void grid_barrier(std::uint64_t* counters) {
  grid_barrier(counters, [] {});
}

/// A thread's place in a tile.
struct Seat {
  int lane_bits;
  std::uint32_t tile;
  std::uint32_t slot;  ///< may be past the last atom
  unsigned share;      ///< which of the atom's lanes this is

  __device__ __forceinline__ Seat(int lane_bits, std::uint32_t tile)
      : lane_bits(lane_bits),
        tile(tile),
        slot((tile << (5 - lane_bits)) + (lane() >> lane_bits)),
        share(lane() & (lanes() - 1)) {}

  __device__ __forceinline__ unsigned lanes() const { return 1U << lane_bits; }

  /// How many of an atom's items this lane gets, when they are dealt in turn.
  __device__ __forceinline__ std::uint32_t dealt(std::uint32_t items) const {
    return (items + lanes() - 1 - share) >> lane_bits;
  }

  /// This lane's entry in the tile's first row.
  template <class T>
  __device__ __forceinline__ T* first_entry(T* list, std::uint32_t rows) const {
    return list + std::size_t{tile} * (rows * kWarp) + lane();
  }
};

/// A resident kernel has a tile for every warp, though the last ones may be empty.
__device__ __forceinline__ Seat resident_seat(const Lists& lists) {
  return {lists.lane_bits, blockIdx.x * warps() + warp()};
}

/// A block's tiles are counted among those that the launch covers.
__device__ __forceinline__ std::uint32_t chosen_tile(const Lists& lists, std::uint32_t place) {
  return lists.chosen_tiles == nullptr ? place : __ldg(lists.chosen_tiles + place);
}

/// Each streaming block has consecutive tiles, which share their neighbours in its cache. It goes through them forwards
/// and backwards in turn, so that a pass begins with what the last one left in the card's cache.
__device__ __forceinline__ std::uint32_t tile_at(const Lists& lists, std::uint32_t turn) {
  return chosen_tile(lists, block().first_tile + (block().progress.moved == 0 ? turn : block().tiles - 1 - turn));
}

/// The tile so many turns later, for what is fetched ahead. Among chosen tiles it is a guess, which spares a load.
__device__ __forceinline__ std::uint32_t tile_after(std::uint32_t tile, std::uint32_t turns) {
  return block().progress.moved == 0 ? tile + turns : tile - turns;
}

/// Calls work(seat, turn). The warps of a streaming block take their turns as they get free.
template <class Layout, class Work>
__device__ __forceinline__ void for_each_tile(const Lists& lists, Work work) {
  if constexpr (Layout::kIsResident) {
    work(resident_seat(lists), warp());
  } else {
    for (std::uint32_t taken = warp(); taken < block().tiles;) {
      work(Seat(0, tile_at(lists, taken)), taken);
      if (lane() == 0) taken = atomicAdd(&block().next_tile, 1);
      taken = __shfl_sync(kAllLanes, taken, 0);
    }
  }
}

/// Leaves an atom for the wide path. A call to it from within a hot loop would cost that loop its registers.
__device__ __forceinline__ void defer(const Lists& lists, std::uint32_t slot) {
  lists.shape[slot].is_deferred = 1;
  atomicAdd(&block().deferred, 1);
}

/// Calls work(slot, is_real) in whole warps that cover the block's atoms, one to a lane.
template <class Work>
__device__ __forceinline__ void for_each_warp_of_slots(const Lists& lists, std::uint32_t count, Work work) {
  const int atom_bits = 5 - lists.lane_bits;
  const std::uint32_t end = min((block().first_tile + block().tiles) << atom_bits, count);
  for (std::uint32_t first = (block().first_tile << atom_bits) + warp() * kWarp; first < end; first += blockDim.x) {
    const std::uint32_t slot = (kIsStreaming ? chosen_tile(lists, first / kWarp) * kWarp : first) + lane();
    work(slot, slot < (kIsStreaming ? count : end));
  }
}

/// Calls work(slot, is_deferred) in whole warps that cover the block's deferred atoms. All threads must have passed a
/// barrier since the last defer().
template <class Work>
__device__ __forceinline__ void for_each_deferred(const Lists& lists, std::uint32_t count, Work work) {
  for_each_warp_of_slots(lists, count, [&](std::uint32_t slot, bool is_real) {
    const bool is_deferred = is_real && lists.shape[slot].is_deferred != 0;
    if (is_deferred) lists.shape[slot].is_deferred = 0;
    if (__any_sync(kAllLanes, is_deferred)) work(slot, is_deferred);
  });
  __syncthreads();
  if (threadIdx.x == 0) block().deferred = 0;
}

static_assert(6 + kMostSums <= kChannels);

/// Of the block's sums.
__device__ __forceinline__ int first_gathered() { return kFollowsBox ? block().virial_sums : 0; }

/// Out of line, since it is long and has many callers.
__device__ __noinline__ void add_to_block_sum(int channel, double term) { reduce::warp_add(block_sums[channel], term); }

/// Merges the first `count` sums of all blocks, and rounds them into block().totals. It includes a grid barrier. One
/// thread runs `meanwhile` during that.
template <class Meanwhile>
__device__ __forceinline__ void total_block_sums(reduce::Accumulator* sets, std::uint64_t* counters, int count,
                                                 Meanwhile meanwhile) {
  const int set = block().progress.sum_set;
  const int next_set = (set + 1) % 3;
  __syncthreads();
  for (int channel = warp(); channel < count; channel += warps()) {
    reduce::warp_merge(sets[set * kChannels + channel], block_sums[channel]);
    reduce::warp_clear(block_sums[channel]);
  }
  grid_barrier(counters, [&] {
    block().progress.sum_set = next_set;
    meanwhile();
  });
  for (int channel = warp(); channel < count; channel += warps()) {
    const double total = reduce::warp_round(sets[set * kChannels + channel]);
    if (lane() == 0) block().totals[channel] = total;
  }
  // Every block has now read the set before this one, and passes a barrier before it adds to it again.
  for (unsigned channel = blockIdx.x; channel < kChannels && warp() == warps() - 1; channel += gridDim.x) {
    reduce::warp_clear(sets[(set + 2) % 3 * kChannels + channel]);
  }
  __syncthreads();
}

}  // namespace
}  // namespace lockstep::gpu
