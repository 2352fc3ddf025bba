// A block's exact sum in shared memory, which takes terms of any size at a steady rate.
//
// Each lane has a column of 32-bit words, one for each limb, in a bank of its own; the warps of the block share it
// through 32-bit atomics, the only width that shared memory has in hardware. An atomic returns the old word, which
// gives the carry. Words rest at half their range, so a carry or a borrow almost never travels past a term's own words.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/warp.cuh"

namespace lockstep::reduce::detail {

template <int Factors>
class alignas(16) Table {
 public:
  static constexpr int kRows = Limbs<Factors>::kCount;

  /// Threads `rank` of `size` share the work.
  __device__ void clear(int rank, int size) {
    auto* quads = reinterpret_cast<uint4*>(words_);
    for (int i = rank; i < kRows * kQuadsPerRow; i += size) quads[i] = make_uint4(kRest, kRest, kRest, kRest);
  }

  /// Adds `value * 2^exponent`.
  __device__ __forceinline__ void add_scaled(std::int64_t value, int exponent) {
    const Placed placed = place<Factors>(value, exponent);
    const std::uint32_t digits[] = {placed.low, placed.middle};
    add_digits(placed.first, digits, placed.high);
  }

  __device__ __forceinline__ void add(double value) {
    const Unpacked term = unpack(value);
    add_scaled(with_sign(term.significand, term.negative), term.exponent);
  }

  __device__ __forceinline__ void add_product(double x, double y) {
    const Unpacked a = unpack(x);
    const Unpacked b = unpack(y);
    const bool negative = a.negative != b.negative;
    const Uint128 magnitude = static_cast<Uint128>(a.significand) * b.significand;
    const Uint128 product = negative ? -magnitude : magnitude;
    const int position = a.exponent + b.exponent - Limbs<Factors>::kLowestBit;
    const auto word = [&](int i) { return static_cast<std::uint32_t>(product >> (kDigitBits * i)); };
    // A funnel shift reads the low five bits of its distance.
    const std::uint32_t digits[] = {__funnelshift_l(0, word(0), position), __funnelshift_l(word(0), word(1), position),
                                    __funnelshift_l(word(1), word(2), position),
                                    __funnelshift_l(word(2), word(3), position)};
    const std::uint32_t sign = static_cast<std::int32_t>(word(3)) >> 31;
    add_digits(position >> 5, digits, static_cast<std::int32_t>(__funnelshift_l(word(3), sign, position)));
  }

  /// The limb that a row's columns add up to.
  [[nodiscard]] __device__ std::int64_t limb(int row) const {
    const auto* quads = reinterpret_cast<const uint4*>(words_[row]);
    std::int64_t total = -std::int64_t{kRest} * kWarpSize;
#pragma unroll
    for (int i = 0; i < kQuadsPerRow; ++i) {
      const uint4 quad = quads[(i + row) % kQuadsPerRow];  // neighbouring rows start in different banks
      total += std::int64_t{quad.x} + quad.y + quad.z + quad.w;
    }
    return total;
  }

 private:
  static constexpr std::uint32_t kRest = 0x80000000;
  static constexpr int kQuadsPerRow = kWarpSize / 4;

  /// Returns the carry.
  static __device__ __forceinline__ int add_to_word(std::uint32_t* word, std::int64_t amount) {
    return static_cast<int>((amount + atomicAdd(word, static_cast<std::uint32_t>(amount))) >> kDigitBits);
  }

  template <int Count>
  __device__ __forceinline__ void add_digits(int row, const std::uint32_t (&digits)[Count], std::int32_t highest) {
    std::uint32_t* word = &words_[row][threadIdx.x % kWarpSize];
    std::uint32_t carry = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) carry = add_to_word(word + i * kWarpSize, std::int64_t{digits[i]} + carry);
    // The highest digit has at most 22 bits, so it takes the carry without overflow.
    int rest = add_to_word(word + Count * kWarpSize, highest + static_cast<int>(carry));
#pragma unroll 1
    for (word += (Count + 1) * kWarpSize; __builtin_expect(rest != 0, 0); word += kWarpSize)
      rest = add_to_word(word, rest);
  }

  std::uint32_t words_[kRows][kWarpSize];
};

}  // namespace lockstep::reduce::detail
