// A block's exact sum in shared memory, which takes terms of any size at a steady rate.
//
// Each lane has a column of 32-bit words, one for each limb, in a bank of its own; the warps of the block share it
// through 32-bit atomics, the only width that shared memory has in hardware. An atomic returns the old word, which
// gives the carry. Words rest at half their range, so a carry or a borrow almost never travels past a term's own words.
#pragma once

#include <cstdint>

#include "lockstep/reduce/cuda/carry_chain.cuh"
#include "lockstep/reduce/detail/warp.cuh"

namespace lockstep::reduce::detail {

template <int Factors>
class alignas(16) Table {
 public:
  static constexpr int kRows = Limbs<Factors>::kCount;

  /// All `Threads` of the block share the work.
  template <int Threads>
  __device__ void clear() {
    auto* quads = reinterpret_cast<uint4*>(words_);
#pragma unroll
    for (int first = 0; first < kRows * kQuadsPerRow; first += Threads) {
      const int i = first + threadIdx.x % Threads;
      if (i < kRows * kQuadsPerRow) quads[i] = make_uint4(kRest, kRest, kRest, kRest);
    }
    if (threadIdx.x == 0) flags_ = 0;
  }

  __device__ __forceinline__ void add_flags(std::uint32_t flags) { atomicOr(&flags_, flags); }
  [[nodiscard]] __device__ std::uint32_t flags() const { return flags_; }

  /// Adds `value * 2^exponent`.
  __device__ __forceinline__ void add_scaled(std::int64_t value, int exponent) {
    const std::uint32_t words[] = {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> kDigitBits)};
    add_words(words, exponent);
  }

  __device__ __forceinline__ void add(double value) {
    const Unpacked term = unpack(value);
    add_scaled(with_sign(term.significand, term.negative), term.exponent);
  }

  __device__ __forceinline__ void add(float value) {
    const Unpacked term = unpack(value);
    const std::uint32_t words[] = {static_cast<std::uint32_t>(with_sign(term.significand, term.negative))};
    add_words(words, term.exponent);
  }

  __device__ __forceinline__ void add_product(float x, float y) {
    const Unpacked a = unpack(x);
    const Unpacked b = unpack(y);
    const auto first = static_cast<std::int32_t>(with_sign(a.significand, a.negative != b.negative));
    add_scaled(std::int64_t{first} * static_cast<std::int32_t>(b.significand), a.exponent + b.exponent);
  }

  __device__ __forceinline__ void add_product(double x, double y) {
    const Unpacked a = unpack(x);
    const Unpacked b = unpack(y);
    const bool negative = a.negative != b.negative;
    const Uint128 magnitude = static_cast<Uint128>(a.significand) * b.significand;
    const Uint128 product = negative ? -magnitude : magnitude;
    const auto word = [&](int i) { return static_cast<std::uint32_t>(product >> (kDigitBits * i)); };
    const std::uint32_t words[] = {word(0), word(1), word(2), word(3)};
    add_words(words, a.exponent + b.exponent);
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

  /// Adds a two's complement integer, lowest word first, times 2^exponent.
  template <int Count>
  __device__ __forceinline__ void add_words(const std::uint32_t (&value)[Count], int exponent) {
    const int position = exponent - Limbs<Factors>::kLowestBit;
    std::uint32_t digits[Count + 1];
    const std::uint32_t sign = static_cast<std::int32_t>(value[Count - 1]) >> 31;
#pragma unroll
    for (int i = 0; i <= Count; ++i) {
      // A funnel shift reads the low five bits of its distance.
      digits[i] = __funnelshift_l(i == 0 ? 0 : value[i - 1], i == Count ? sign : value[i], position);
    }
    std::uint32_t* word = &words_[position >> 5][threadIdx.x % kWarpSize];
    int rest = add_down_column(static_cast<std::uint32_t>(__cvta_generic_to_shared(word)), digits, sign);
#pragma unroll 1
    for (word += (Count + 1) * kWarpSize; __builtin_expect(rest != 0, 0); word += kWarpSize) {
      rest = static_cast<int>((std::int64_t{rest} + atomicAdd(word, rest)) >> kDigitBits);
    }
  }

  std::uint32_t words_[kRows][kWarpSize];
  std::uint32_t flags_;
};

}  // namespace lockstep::reduce::detail
