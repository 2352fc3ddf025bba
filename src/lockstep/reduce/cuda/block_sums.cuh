// From a block's tables to the results, within the launch that read the data.
#pragma once

#include <cstdint>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/reduce/cuda/device_state.hpp"
#include "lockstep/reduce/cuda/table.cuh"
#include "lockstep/reduce/detail/finish.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kBlockThreads = 256;

/// Counts a block in, and says whether it is the last of `expected`; the count is then zero again. After a barrier, one
/// thread's release and acquire cover the whole block.
__device__ __forceinline__ bool arrives_last(std::uint32_t* arrived, std::uint32_t expected) {
  std::uint32_t earlier;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(arrived), "r"(expected - 1) : "memory");
  return earlier == expected - 1;
}

/// Reads what other blocks have added, and leaves zero for the next launch.
template <class T>
__device__ __forceinline__ T take(T* place) {
  const T value = __ldcg(place);
  *place = 0;
  return value;
}

/// The shared memory of a block. Every thread calls each function.
template <int Factors, int Sums>
struct BlockSums {
  static constexpr int kRows = Table<Factors>::kRows;
  static_assert(Sums * kRows * sizeof(std::int64_t) <= sizeof(MeetingPoint::limbs));

  __device__ void clear() {
    for (Table<Factors>& table : tables) table.template clear<kBlockThreads>();
    if (threadIdx.x == 0) selected = 0;
    __syncthreads();
  }

  /// Fills `totals` for a vector that this block read alone.
  __device__ void collect() {
    if (threadIdx.x < Sums) totals[threadIdx.x].flags = tables[threadIdx.x].flags();
#pragma unroll 1
    for (int i = threadIdx.x; i < Sums * kRows; i += kBlockThreads) {
      totals[i / kRows].limb[i % kRows] = tables[i / kRows].limb(i % kRows);
    }
    __syncthreads();
  }

  /// For a vector that `blocks` blocks share. Returns true, with `totals` filled, in the last of them to finish.
  __device__ bool collect_at(MeetingPoint& point, std::uint32_t blocks) {
#pragma unroll 1
    for (int i = threadIdx.x; i < Sums * kRows; i += kBlockThreads) {
      atomic_add(point.limbs[i], tables[i / kRows].limb(i % kRows));
    }
    // The threads at the far end have the least else to do.
    const int spare = kBlockThreads - 1 - threadIdx.x;
    if (spare < Sums) atomicOr(&point.flags[spare], tables[spare].flags());
    if (spare == kWarpSize) atomic_add(point.selected, selected);
    __syncthreads();
    if (__syncthreads_or(threadIdx.x == 0 && arrives_last(&point.arrived, blocks)) == 0) return false;

    if (spare < Sums) totals[spare].flags = take(&point.flags[spare]);
    if (spare == kWarpSize) selected = take(&point.selected);
#pragma unroll 1
    for (int i = threadIdx.x; i < Sums * kRows; i += kBlockThreads) {
      totals[i / kRows].limb[i % kRows] = take(&point.limbs[i]);
    }
    __syncthreads();
    return true;
  }

  /// A warp for each sum.
  template <class Real>
  __device__ void write_results(const Reduction& job, std::size_t vector) {
    const int k = threadIdx.x / kWarpSize;
    const int lane = threadIdx.x % kWarpSize;
    if (k >= Sums) return;
    Limbs<Factors>& total = totals[k];
    Real* result = static_cast<Real*>(job.result) + vector * Sums + k;
    const std::uint64_t elements = job.masked ? selected : job.x.length;
    if (lane == 0) {
      if (elements != 0) total.flags |= kSawTerm;
      if (Factors == 1 && job.finish == Finish::add_to_result) add_value(total, *result);
      if (job.masked && k == 0) *job.selected = elements;
    }
    __syncwarp();

    if (job.finish == Finish::into_product_accumulator) {
      merge_shares(Access::limbs(*static_cast<ProductAccumulator*>(job.result)), total, lane, kWarpSize);
    } else if (job.finish == Finish::into_accumulator) {
      if constexpr (Factors == 1) {
        merge_shares(Access::limbs(*static_cast<Accumulator*>(job.result)), total, lane, kWarpSize);
      }
    } else {
      const Real rounded = finished<Real>(job.finish, warp_leading_bits(total), elements);
      if (lane == 0) *result = rounded;
    }
  }

  Table<Factors> tables[Sums];
  Limbs<Factors> totals[Sums];
  std::int64_t selected;
};

}  // namespace lockstep::reduce::detail
