// Exact sums inside your own kernel.
//
// All 32 lanes of a warp call a warp_ function together, and all threads of a block a block_ function, with the same
// accumulator. A block must hold whole warps. The accumulator lives in shared or global memory.
//
// Additions and merges are atomic, so any warps of any blocks may make them at once, up to 2^28 of them between two
// clears. Put a barrier between other warps' additions and a clear, a rounding or a merge from that accumulator.
#pragma once

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/reduce/detail/warp.cuh"

namespace lockstep::reduce {

template <int Factors>
__device__ __forceinline__ void warp_clear(BasicAccumulator<Factors>& sum) {
  __syncwarp();
  detail::clear_shares(detail::Access::limbs(sum), detail::lane_in_warp(), detail::kWarpSize);
  __syncwarp();
}

/// Adds the value of every lane. A lane with nothing to add passes zero.
template <int Factors>
__device__ __forceinline__ void warp_add(BasicAccumulator<Factors>& sum, double value) {
  auto& limbs = detail::Access::limbs(sum);
  const detail::Unpacked term = detail::unpack(value);
  detail::warp_add_scaled(limbs, detail::with_sign(term.significand, term.negative), term.exponent);
  detail::warp_add_flags(limbs, detail::flags_of(value));
  __syncwarp();
}

/// Adds the exact x * y of every lane.
__device__ __forceinline__ void warp_add_product(ProductAccumulator& sum, double x, double y) {
  auto& limbs = detail::Access::limbs(sum);
  const detail::Product product = detail::multiply(x, y);
  detail::warp_add_scaled(limbs, product.low, product.exponent);
  detail::warp_add_scaled(limbs, product.high, product.exponent + detail::Product::kLowBits);
  detail::warp_add_flags(limbs, detail::flags_of_product(x, y));
  __syncwarp();
}

/// Adds `part`, once, to another accumulator.
template <int Factors>
__device__ __forceinline__ void warp_merge(BasicAccumulator<Factors>& total, const BasicAccumulator<Factors>& part) {
  __syncwarp();
  detail::merge_shares(detail::Access::limbs(total), detail::Access::limbs(part), detail::lane_in_warp(),
                       detail::kWarpSize);
  __syncwarp();
}

/// The same for one thread alone, from an accumulator of its own.
template <int Factors>
__device__ __forceinline__ void thread_merge(BasicAccumulator<Factors>& total, const BasicAccumulator<Factors>& part) {
  detail::merge_shares(detail::Access::limbs(total), detail::Access::limbs(part), 0, 1);
}

/// `sum.round()` in every lane, in a fraction of the time.
template <class Real = double, int Factors>
__device__ __forceinline__ Real warp_round(const BasicAccumulator<Factors>& sum) {
  __syncwarp();
  const detail::Leading exact = detail::warp_leading_bits(detail::Access::limbs(sum));
  __syncwarp();
  return detail::round_sum<Real>(exact);
}

// The block forms end with a barrier, so they can follow one another directly.

template <int Factors>
__device__ __forceinline__ void block_clear(BasicAccumulator<Factors>& sum) {
  detail::clear_shares(detail::Access::limbs(sum), detail::thread_in_block(), detail::threads_in_block());
  __syncthreads();
}

template <int Factors>
__device__ __forceinline__ void block_add(BasicAccumulator<Factors>& sum, double value) {
  warp_add(sum, value);
  __syncthreads();
}

__device__ __forceinline__ void block_add_product(ProductAccumulator& sum, double x, double y) {
  warp_add_product(sum, x, y);
  __syncthreads();
}

template <int Factors>
__device__ __forceinline__ void block_merge(BasicAccumulator<Factors>& total, const BasicAccumulator<Factors>& part) {
  detail::merge_shares(detail::Access::limbs(total), detail::Access::limbs(part), detail::thread_in_block(),
                       detail::threads_in_block());
  __syncthreads();
}

template <class Real = double, int Factors>
__device__ __forceinline__ Real block_round(const BasicAccumulator<Factors>& sum) {
  const Real result = warp_round<Real>(sum);
  __syncthreads();
  return result;
}

}  // namespace lockstep::reduce
