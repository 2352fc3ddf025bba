// The long fixed-point number behind an accumulator: limb i counts units of 2^(kLowestBit + 32 i).
// A limb is a signed 64-bit word, so that some 2^30 additions can pile up before a carry is due.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/encoding.hpp"

namespace lockstep::reduce::detail {

inline constexpr int kDigitBits = 32;

/// Room for 2^64 terms of any size, each the product of `Factors` doubles.
template <int Factors>
struct Limbs {
  static constexpr int kLowestBit = -1088 * Factors;
  static constexpr int kCount = 66 * Factors + 3;

  std::int64_t limb[kCount];
  std::uint32_t flags;
};

/// A limb is `remainder_of(limb) + 2^32 * carry_of(limb)`, with the remainder in [-2^31, 2^31).
LOCKSTEP_REDUCE_INLINE std::int64_t remainder_of(std::int64_t limb) { return static_cast<std::int32_t>(limb); }
LOCKSTEP_REDUCE_INLINE std::int64_t carry_of(std::int64_t limb) { return (limb + 0x80000000) >> kDigitBits; }

/// The same number after one round of carries. While limbs stay within 2^62, digits stay within 3/4 of the base, so the
/// highest nonzero digit outweighs all below it. Rounding therefore needs no chain of carries.
template <int Factors>
LOCKSTEP_REDUCE_INLINE std::int64_t digit(const Limbs<Factors>& number, int index) {
  if (index < 0) return 0;
  return remainder_of(number.limb[index]) + (index > 0 ? carry_of(number.limb[index - 1]) : 0);
}

/// Leaves every limb in [-2^31, 2^31), which is a unique form.
template <int Factors>
LOCKSTEP_REDUCE_INLINE void propagate_carries(Limbs<Factors>& number) {
  std::int64_t carry = 0;
  LOCKSTEP_REDUCE_ROLLED
  for (int i = 0; i < Limbs<Factors>::kCount; ++i) {
    const std::int64_t total = number.limb[i] + carry;
    number.limb[i] = remainder_of(total);
    carry = carry_of(total);
  }
}

/// Nonzero when the limb has left [-2^61, 2^61).
LOCKSTEP_REDUCE_INLINE std::uint64_t crowded(std::int64_t limb) {
  return static_cast<std::uint64_t>(limb + (std::int64_t{1} << 61)) >> 62;
}

/// `value * 2^exponent` as three digits from limb `first` up. Only the highest is signed.
struct Placed {
  int first;
  std::uint32_t low;
  std::uint32_t middle;
  std::int32_t high;
};

template <int Factors>
LOCKSTEP_REDUCE_INLINE Placed place(std::int64_t value, int exponent) {
  const int position = exponent - Limbs<Factors>::kLowestBit;
  const int shift = position & (kDigitBits - 1);
  const std::int64_t upper = value >> (kDigitBits - shift);
  return {position >> 5, static_cast<std::uint32_t>(value) << shift, static_cast<std::uint32_t>(upper),
          static_cast<std::int32_t>(upper >> kDigitBits)};
}

LOCKSTEP_REDUCE_INLINE std::int64_t with_sign(std::uint64_t magnitude, bool negative) {
  const std::int64_t mask = -static_cast<std::int64_t>(negative);
  return (static_cast<std::int64_t>(magnitude) ^ mask) - mask;
}

/// Adds `value * 2^exponent` and leaves the flags alone.
template <int Factors>
LOCKSTEP_REDUCE_INLINE void add_scaled(Limbs<Factors>& number, std::int64_t value, int exponent) {
  const Placed placed = place<Factors>(value, exponent);
  std::int64_t* limb = number.limb + placed.first;
  const std::int64_t low = limb[0] += placed.low;
  const std::int64_t middle = limb[1] += placed.middle;
  const std::int64_t high = limb[2] += placed.high;
  if ((crowded(low) | crowded(middle) | crowded(high)) != 0) propagate_carries(number);
}

template <int Factors>
LOCKSTEP_REDUCE_INLINE void add_value(Limbs<Factors>& number, double value) {
  const Unpacked term = unpack(value);
  number.flags |= flags_of(value);
  add_scaled(number, with_sign(term.significand, term.negative), term.exponent);
}

/// `(low + high * 2^kLowBits) * 2^exponent`.
struct Product {
  static constexpr int kLowBits = Encoding<double>::kPrecision;
  std::int64_t low;
  std::int64_t high;
  int exponent;
};

LOCKSTEP_REDUCE_INLINE Product multiply(double x, double y) {
  const Unpacked a = unpack(x);
  const Unpacked b = unpack(y);
  const bool negative = a.negative != b.negative;
  const Uint128 bits = static_cast<Uint128>(a.significand) * b.significand;
  const auto low = static_cast<std::uint64_t>(bits) & ((std::uint64_t{1} << Product::kLowBits) - 1);
  const auto high = static_cast<std::uint64_t>(bits >> Product::kLowBits);
  return {with_sign(low, negative), with_sign(high, negative), a.exponent + b.exponent};
}

LOCKSTEP_REDUCE_INLINE void add_product(Limbs<2>& number, double x, double y) {
  const Product product = multiply(x, y);
  number.flags |= flags_of_product(x, y);
  add_scaled(number, product.low, product.exponent);
  add_scaled(number, product.high, product.exponent + Product::kLowBits);
}

/// The limbs of `total` from the one that lines up with limb 0 of a `Limbs<PartFactors>`.
template <int PartFactors, int Factors>
LOCKSTEP_REDUCE_INLINE std::int64_t* aligned_limbs(Limbs<Factors>& total) {
  static_assert(PartFactors <= Factors, "a ProductAccumulator does not fit an Accumulator");
  return total.limb + (Limbs<PartFactors>::kLowestBit - Limbs<Factors>::kLowestBit) / kDigitBits;
}

template <int Factors, int PartFactors>
LOCKSTEP_REDUCE_INLINE void add_limbs(Limbs<Factors>& total, const Limbs<PartFactors>& part) {
  std::int64_t* limb = aligned_limbs<PartFactors>(total);
  std::uint64_t full = 0;
  // Downwards, so that a number can be added to itself.
  LOCKSTEP_REDUCE_ROLLED
  for (int i = Limbs<PartFactors>::kCount - 1; i >= 0; --i) full |= crowded(limb[i] += digit(part, i));
  total.flags |= part.flags;
  if (full != 0) propagate_carries(total);
}

}  // namespace lockstep::reduce::detail
