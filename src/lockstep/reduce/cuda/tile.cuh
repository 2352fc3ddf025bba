// A tile is the run of elements that a warp loads at once, all its loads in flight together.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/reduce/cuda/plan.hpp"
#include "lockstep/reduce/detail/warp.cuh"

namespace lockstep::reduce::detail {

/// Which of a tile's elements belong to the vector. Its first and last tiles may stick out.
struct Present {
  int begin;
  int end;

  [[nodiscard]] __device__ __forceinline__ bool contains(int index) const { return index >= begin && index < end; }
};

/// A lane's share of a tile: `Count` elements of `Width` reals. The two ways to load it deal the elements differently.
/// In both, `origin` is the offset of the tile's first real.
template <class Real, int Width, int Count>
struct Share {
  static constexpr int kTileLength = kWarpSize * Count;

  /// For a whole tile without gaps, from an address that suits the widest load.
  __device__ __forceinline__ void load_packed(const Arrays& arrays, std::ptrdiff_t origin) {
    constexpr int kPackReals = kPackBytes / sizeof(Real);
    // A lane takes the fewest adjacent packs that hold whole elements.
    constexpr int kRun = Width == 3 ? 3 : (Width + kPackReals - 1) / kPackReals;
    static_assert(Count * Width % (kRun * kPackReals) == 0);
    const auto* packs = reinterpret_cast<const uint4*>(static_cast<const Real*>(arrays.data[0]) + origin);
#pragma unroll
    for (int p = 0; p < Count * Width / kPackReals; ++p) {
      const uint4 pack = __ldg(packs + index_of(0) * kRun + (p / kRun * kWarpSize * kRun + p % kRun));
      Real reals[kPackReals];
      memcpy(reals, &pack, kPackBytes);
#pragma unroll
      for (int j = 0; j < kPackReals; ++j) part[(p * kPackReals + j) % Width][(p * kPackReals + j) / Width] = reals[j];
    }
  }

  /// For any layout. Absent elements read as `padding`.
  __device__ __forceinline__ void load_strided(const Arrays& arrays, std::ptrdiff_t origin, Present present,
                                               Real padding) {
#pragma unroll
    for (int k = 0; k < Width; ++k) {
      const Real* from = static_cast<const Real*>(arrays.data[k]) + (origin + index_of(0) * arrays.stride);
#pragma unroll
      for (int i = 0; i < Count; ++i, from += kWarpSize * arrays.stride) {
        part[k][i] = present.contains(index_of(i)) ? __ldg(from) : padding;
      }
    }
  }

  /// After `load_strided`: turns what the mask leaves out into `padding`, and counts the rest.
  __device__ __forceinline__ int select(const std::int32_t* words, std::int32_t bits, Present present, Real padding) {
    int selected = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const bool keep = ((present.contains(index_of(i)) ? __ldg(words + index_of(i)) : 0) & bits) != 0;
      selected += keep ? 1 : 0;
#pragma unroll
      for (int k = 0; k < Width; ++k) part[k][i] = keep ? part[k][i] : padding;
    }
    return selected;
  }

  static __device__ __forceinline__ int index_of(int i) {
    return i * kWarpSize + static_cast<int>(threadIdx.x % kWarpSize);
  }

  Real part[Width][Count];
};

}  // namespace lockstep::reduce::detail
