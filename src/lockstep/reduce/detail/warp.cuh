// Warp-wide steps behind the collectives. All 32 lanes call each function together.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/limbs.hpp"
#include "lockstep/reduce/detail/rounding.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;

__device__ __forceinline__ int thread_in_block() {
  return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
}
__device__ __forceinline__ int threads_in_block() { return static_cast<int>(blockDim.x * blockDim.y * blockDim.z); }
__device__ __forceinline__ int lane_in_warp() { return thread_in_block() % kWarpSize; }

template <class T, class Combine>
__device__ __forceinline__ T butterfly(T value, Combine combine) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

__device__ __forceinline__ int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  return butterfly(value, [](int a, int b) { return max(a, b); });
#endif
}

__device__ __forceinline__ std::uint32_t warp_or(std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kAllLanes, value);
#else
  return butterfly(value, [](std::uint32_t a, std::uint32_t b) { return a | b; });
#endif
}

/// Each `value` is below 2^41 in magnitude.
__device__ __forceinline__ std::int64_t warp_total(std::int64_t value) {
#if __CUDA_ARCH__ >= 800
  return std::int64_t{__reduce_add_sync(kAllLanes, static_cast<int>(value >> 16))} * 0x10000 +
         __reduce_add_sync(kAllLanes, static_cast<int>(value & 0xffff));
#else
  return butterfly(value, [](std::int64_t a, std::int64_t b) { return a + b; });
#endif
}

__device__ __forceinline__ void atomic_add(std::int64_t& limb, std::int64_t value) {
  if (value != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&limb), static_cast<unsigned long long>(value));
}

template <int Factors>
__device__ __forceinline__ void warp_add_flags(Limbs<Factors>& number, std::uint32_t flags) {
  flags = warp_or(flags);
  if (lane_in_warp() == 0) atomicOr(&number.flags, flags);
}

/// Adds every lane's `value * 2^exponent`. A round serves the lanes within one limb of the largest that is left, so
/// values of like size take one round and one atomic instruction.
template <int Factors>
__device__ __forceinline__ void warp_add_scaled(Limbs<Factors>& number, std::int64_t value, int exponent) {
  const Placed placed = place<Factors>(value, exponent);
  const int lane = lane_in_warp();
  int first = value != 0 ? placed.first : -1;
#pragma unroll 1
  for (int highest = warp_max(first); highest >= 0; highest = warp_max(first)) {
    const int base = max(highest - 1, 0);
    const bool below = first == base;
    const bool above = first == base + 1;
    const std::int64_t low = placed.low, middle = placed.middle, high = placed.high;
    const std::int64_t parts[] = {below ? low : 0, below ? middle : (above ? low : 0),
                                  below ? high : (above ? middle : 0), above ? high : 0};
    std::int64_t mine = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const std::int64_t total = warp_total(parts[i]);
      if (lane == i) mine += remainder_of(total);
      if (lane == i + 1) mine += carry_of(total);
    }
    if (lane <= 4) atomic_add(number.limb[base + lane], mine);
    if (below || above) first = -1;
  }
}

/// Threads `rank` of `size` share out the limbs.
template <int Factors, int PartFactors>
__device__ __forceinline__ void merge_shares(Limbs<Factors>& total, const Limbs<PartFactors>& part, int rank,
                                             int size) {
  std::int64_t* limb = aligned_limbs<PartFactors>(total);
  for (int i = rank; i < Limbs<PartFactors>::kCount; i += size) atomic_add(limb[i], digit(part, i));
  if (rank == 0 && part.flags != 0) atomicOr(&total.flags, part.flags);
}

template <int Factors>
__device__ __forceinline__ void clear_shares(Limbs<Factors>& number, int rank, int size) {
  for (int i = rank; i < Limbs<Factors>::kCount; i += size) number.limb[i] = 0;
  if (rank == 0) number.flags = 0;
}

template <int Factors>
__device__ __forceinline__ Leading warp_leading_bits(const Limbs<Factors>& number) {
  constexpr int kPerLane = (Limbs<Factors>::kCount + kWarpSize - 1) / kWarpSize;
  int nonzero[kPerLane];
  int top = -1;
#pragma unroll
  for (int k = 0; k < kPerLane; ++k) {
    const int index = min(k * kWarpSize + lane_in_warp(), Limbs<Factors>::kCount - 1);
    nonzero[k] = digit(number, index) != 0 ? index : -1;
    top = max(top, nonzero[k]);
  }
  top = warp_max(top);
  int next = -1;
#pragma unroll
  for (const int index : nonzero) next = max(next, index <= top - kLeadingDigits ? index : -1);
  next = warp_max(next);

  // A lane for each digit, since one thread would fetch them one after another.
  const std::int64_t own = digit(number, lane_in_warp() < kLeadingDigits ? top - lane_in_warp() : next);
  TopDigits digits{{}, Limbs<Factors>::kLowestBit + kDigitBits * top};
#pragma unroll
  for (int i = 0; i <= kLeadingDigits; ++i) digits.digit[i] = __shfl_sync(kAllLanes, own, i);
  return leading_bits(digits, number.flags);
}

}  // namespace lockstep::reduce::detail
