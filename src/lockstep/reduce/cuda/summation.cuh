// What a thread does with the tiles of one vector.
#pragma once

#include <algorithm>

#include "lockstep/reduce/cuda/block_sums.cuh"
#include "lockstep/reduce/cuda/thread_sum.cuh"
#include "lockstep/reduce/cuda/tile.cuh"

namespace lockstep::reduce::detail {

/// `Kind` is values, squares or products, of elements that are `Width` reals.
template <class RealType, Terms Kind, int Width>
class Summation {
 public:
  using Real = RealType;
  static constexpr int kFactors = Kind == Terms::values ? 1 : 2;
  static constexpr int kSums = Kind == Terms::squares ? 1 : Width;
  static constexpr int kElementBytes = sizeof(Real) * Width;
  // 64 bytes in flight for each of 1,024 threads saturate the memory. Wide sums trade threads for registers.
  static constexpr int kPerThread = std::max(64 / (kElementBytes * (Kind == Terms::products ? 2 : 1)) / 4 * 4, 4);
  static constexpr int kBlocksPerMultiprocessor = (kSums * kFactors >= 3 ? 768 : 1024) / kBlockThreads;
  using Loaded = Share<Real, Width, kPerThread>;
  using Shared = BlockSums<kFactors, kSums>;
  static constexpr int kTileLength = Loaded::kTileLength;

  /// `first` is the index of the tile's first element in the vector that starts `offset` reals into the batch.
  __device__ __forceinline__ void add_tile(Shared& shared, const Reduction& job, bool packed, std::ptrdiff_t offset,
                                           std::ptrdiff_t first) {
    // -0 is the only padding that changes no sum. Times +0 it stays -0.
    constexpr Real kPadding = -0.0;
    const std::ptrdiff_t left = static_cast<std::ptrdiff_t>(job.x.length) - first;
    const Present present{first < 0 ? static_cast<int>(-first) : 0,
                          left < kTileLength ? static_cast<int>(left) : kTileLength};
    Loaded x;
    Loaded y;
    if (packed && first >= 0 && left >= kTileLength) {
      x.load_packed(job.x, offset + first * Width);
      if constexpr (Kind == Terms::products) y.load_packed(job.y, offset + first * Width);
    } else {
      x.load_strided(job.x, offset + first * job.x.stride, present, kPadding);
      if constexpr (Kind == Terms::products) y.load_strided(job.y, offset + first * job.y.stride, present, 0);
      if (Kind == Terms::values && job.masked) {
        selected_ += x.select(job.mask.words + first, job.mask.bits, present, kPadding);
      }
    }

    if constexpr (Kind == Terms::products && Width == 2) {
      add_complex_products(shared, x, y, job.terms == Terms::conjugate_products, present);
    } else {
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        sums_[k % kSums].add(shared.tables[k % kSums], x.part[k], Kind == Terms::products ? y.part[k] : x.part[k]);
      }
    }
  }

  /// Leaves all that the block has added in shared memory.
  __device__ __forceinline__ void hand_over(Shared& shared, const Reduction& job) {
#pragma unroll
    for (int k = 0; k < kSums; ++k) sums_[k].finish(shared.tables[k]);
    if (Kind == Terms::values && job.masked) {
      const std::int64_t selected = warp_total(selected_);
      if (threadIdx.x % kWarpSize == 0) atomic_add(shared.selected, selected);
    }
    __syncthreads();
  }

 private:
  __device__ __forceinline__ void add_complex_products(Shared& shared, const Loaded& x, const Loaded& y, bool conjugate,
                                                       Present present) {
    // x's imaginary part enters one sum as it is and the other negated. Conjugation swaps the two.
    Real for_real[kPerThread];
    Real for_imag[kPerThread];
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
      const Real plain = x.part[1][i];
      const Real negated = present.contains(Loaded::index_of(i)) ? -plain : plain;  // padding must stay -0
      for_real[i] = conjugate ? plain : negated;
      for_imag[i] = conjugate ? negated : plain;
    }
    sums_[0].add(shared.tables[0], x.part[0], y.part[0]);
    sums_[0].add(shared.tables[0], for_real, y.part[1]);
    sums_[1].add(shared.tables[1], x.part[0], y.part[1]);
    sums_[1].add(shared.tables[1], for_imag, y.part[0]);
  }

  ThreadSum<Real, kFactors> sums_[kSums];
  std::int64_t selected_ = 0;
};

}  // namespace lockstep::reduce::detail
