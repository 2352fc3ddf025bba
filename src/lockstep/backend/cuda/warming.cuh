#pragma once

// Brings the points that a tile will read into the multiprocessor's cache beforehand.
//
// A batch of gathers touches about a hundred sectors, so even at a hit rate of 90% nearly every batch would wait for
// the level below. A tile's neighbours lie in one stretch of slots for each row of cells, and those can be asked for
// all at once.

#include "lockstep/backend/cuda/atom_arrays.cuh"

namespace lockstep::gpu {
namespace {

/// Brings a sector into the cache without waiting. An asynchronous copy is the one load that needs no register to land
/// in.
__device__ __forceinline__ void touch(const void* sector) {
#if __CUDA_ARCH__ >= 800
  __shared__ std::uint32_t landing[kWarp];
  const auto to = static_cast<std::uint32_t>(__cvta_generic_to_shared(landing + lane()));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(sector));
#endif
}

/// A streaming tile's stretches take one word for each lane: lane r has the first sector of row r, and the last lane
/// the number of sectors that all of them get.
constexpr unsigned kSpanLane = kWarp - 1;
constexpr std::uint32_t kSectorBytes = 32;

/// Notes the stretches while the lists are built.
template <class Real>
class StretchFinder {
 public:
  /// The whole warp calls this, each lane with its run of slots in the row.
  __device__ __forceinline__ void add(int row, std::uint32_t first, std::uint32_t end) {
#if __CUDA_ARCH__ >= 800
    constexpr std::uint32_t kSlotsPerSector = kSectorBytes / sizeof(Point<Real>);
    const std::uint32_t least = __reduce_min_sync(kAllLanes, first != end ? first : ~0U) / kSlotsPerSector;
    const std::uint32_t most = __reduce_max_sync(kAllLanes, first != end ? end : 0) / kSlotsPerSector;
    if (most == 0) return;
    if (static_cast<int>(lane()) == row) word_ = least;
    // A tile that spans two rows of cells has two stretches in each, of which the first is enough.
    span_ = max(span_, min(most - least + 1, 96 / kSlotsPerSector));
#endif
  }

  /// With few neighbours the gathers wait too seldom for this to pay.
  __device__ __forceinline__ void store(const Lists& lists, const Seat& seat, std::uint32_t rows_of_pairs) const {
    constexpr std::uint32_t kLeastRows = 5;
    const bool pays = __any_sync(kAllLanes, rows_of_pairs >= kLeastRows);
    *seat.first_entry(lists.stretches, 1) = lane() != kSpanLane ? word_ : pays ? span_ : 0;
  }

 private:
  std::uint32_t word_ = 0;
  std::uint32_t span_ = 0;
};

/// The whole warp calls this with a tile's words. It does not wait.
template <class Real>
__device__ __forceinline__ void warm(const Launch<Real>& launch, std::uint32_t word) {
  const std::uint32_t span = __shfl_sync(kAllLanes, word, kSpanLane);
  if (span == 0) return;
  const std::uint32_t sectors = span * launch.grid.row_count();
  const std::uint32_t last = launch.count / (kSectorBytes / sizeof(Point<Real>));
  const auto inverse_span = static_cast<std::uint32_t>(__fdividef(65536.0F, static_cast<float>(span))) + 1;
  // Each lane reads from a bank of its own.
  const char* const points = reinterpret_cast<const char*>(Current<Real>(launch).points()) + lane() / 4 * 4;
#pragma unroll 2
  for (std::uint32_t first = 0; first < sectors; first += kWarp) {
    const std::uint32_t at = min(first + lane(), sectors - 1);
    const std::uint32_t row = at * inverse_span >> 16;
    const std::uint32_t sector = min(__shfl_sync(kAllLanes, word, static_cast<int>(row)) + (at - row * span), last);
    touch(points + std::size_t{sector} * kSectorBytes);
  }
}

/// A tile warms the cache for the one that its warp is likely to take next, and in the first round for itself.
template <class Real>
__device__ __forceinline__ void warm_ahead(const Launch<Real>& launch, const Seat& seat, std::uint32_t turn) {
  const auto word_of = [&](std::uint32_t tile) { return *Seat(0, tile).first_entry(launch.lists.stretches, 1); };
  const std::uint32_t later = turn + warps() < block().tiles ? word_of(tile_after(seat.tile, warps())) : 0;
  if (turn < warps()) warm(launch, word_of(seat.tile));
  warm(launch, later);
}

/// Before a kernel ends.
__device__ __forceinline__ void finish_warming() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace
}  // namespace lockstep::gpu
