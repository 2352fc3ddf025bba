// A tile is the run of elements that a block loads at once, all its loads in flight together.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/reduce/detail/request.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kBlockThreads = 256;
inline constexpr int kPackBytes = 16;

/// Whether the components are adjacent and the elements too, from an address that suits the widest load.
inline bool is_packed(const Arrays& arrays, std::size_t pitch, Precision precision) {
  const auto address = [&](int k) { return reinterpret_cast<std::uintptr_t>(arrays.data[k]); };
  for (int k = 1; k < arrays.components; ++k) {
    if (address(k) != address(0) + k * size_of(precision)) return false;
  }
  return arrays.stride == arrays.components && (address(0) | pitch * size_of(precision)) % kPackBytes == 0;
}

/// A thread's share of a tile: `Count` elements of `Width` reals. The two ways to load it deal the elements
/// differently.
template <class Real, int Width, int Count>
struct Share {
  static constexpr int kTileLength = kBlockThreads * Count;

  /// For a whole tile of packed arrays. `origin` is the offset of its first real.
  __device__ __forceinline__ void load_packed(const Arrays& arrays, std::ptrdiff_t origin) {
    constexpr int kPackReals = kPackBytes / sizeof(Real);
    // A thread takes the fewest adjacent packs that hold whole elements.
    constexpr int kRun = Width == 3 ? 3 : (Width + kPackReals - 1) / kPackReals;
    static_assert(Count * Width % (kRun * kPackReals) == 0);
    const auto* packs = reinterpret_cast<const uint4*>(static_cast<const Real*>(arrays.data[0]) + origin);
#pragma unroll
    for (int p = 0; p < Count * Width / kPackReals; ++p) {
      const uint4 pack = __ldg(packs + threadIdx.x * kRun + (p / kRun * kBlockThreads * kRun + p % kRun));
      Real reals[kPackReals];
      memcpy(reals, &pack, kPackBytes);
#pragma unroll
      for (int j = 0; j < kPackReals; ++j) part[(p * kPackReals + j) % Width][(p * kPackReals + j) / Width] = reals[j];
    }
  }

  /// For any layout. Elements from `length` on read as `padding`.
  __device__ __forceinline__ void load_strided(const Arrays& arrays, std::ptrdiff_t origin, int length, Real padding) {
    std::ptrdiff_t at = origin + static_cast<std::ptrdiff_t>(threadIdx.x) * arrays.stride;
#pragma unroll
    for (int i = 0; i < Count; ++i, at += kBlockThreads * arrays.stride) {
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        part[k][i] = index_of(i) < length ? __ldg(static_cast<const Real*>(arrays.data[k]) + at) : padding;
      }
    }
  }

  /// After `load_strided`: turns what the mask leaves out into `padding`, and counts the rest.
  __device__ __forceinline__ int select(const std::int32_t* words, std::int32_t bits, int length, Real padding) {
    int selected = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const bool keep = ((index_of(i) < length ? __ldg(words + index_of(i)) : 0) & bits) != 0;
      selected += keep ? 1 : 0;
#pragma unroll
      for (int k = 0; k < Width; ++k) part[k][i] = keep ? part[k][i] : padding;
    }
    return selected;
  }

  static __device__ __forceinline__ int index_of(int i) { return i * kBlockThreads + static_cast<int>(threadIdx.x); }

  Real part[Width][Count];
};

}  // namespace lockstep::reduce::detail
