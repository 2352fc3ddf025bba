// From the exact integer to a float: the one rounding of a sum, of a mean or of a square root.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/encoding.hpp"
#include "lockstep/reduce/detail/limbs.hpp"

namespace lockstep::reduce::detail {

/// All that rounding needs to know of an exact number: `bits * 2^exponent`, plus a little if `inexact`.
struct Leading {
  Uint128 bits;  // zero, or with bit 125 as the highest
  int exponent;
  bool inexact;
  bool negative;
  std::uint32_t flags;
};

inline constexpr int kLeadingDigits = 5;

/// The five digits from the highest nonzero one down, then the next nonzero digit below those, or zero.
struct TopDigits {
  std::int64_t digit[kLeadingDigits + 1];
  int exponent;  // of the first one's unit
};

LOCKSTEP_REDUCE_INLINE Leading leading_bits(const TopDigits& top, std::uint32_t flags) {
  if (top.digit[0] == 0) return {0, 0, false, (flags & (kSawTerm | kSawPlusSign)) == kSawTerm, flags};

  const bool negative = top.digit[0] < 0;
  Uint128 upper = 0;
  for (int i = 0; i < kLeadingDigits - 1; ++i) upper = (upper << kDigitBits) + top.digit[i];
  if (negative) upper = -upper;
  const std::int64_t tail = top.digit[kLeadingDigits];
  // Borrow for a tail of the other sign, so that what is dropped is never negative.
  const std::int64_t fifth = (negative ? -top.digit[4] : top.digit[4]) - ((negative ? tail > 0 : tail < 0) ? 1 : 0);
  upper -= fifth < 0 ? 1 : 0;
  const std::uint64_t lower = static_cast<std::uint32_t>(fifth);

  const int shift = leading_zeros(static_cast<std::uint64_t>(upper >> 64));  // at most 34
  const std::uint64_t lower_shifted = lower << (shift < kDigitBits ? shift : kDigitBits);
  const Uint128 aligned = upper << shift | lower_shifted >> kDigitBits << (shift < kDigitBits ? 0 : shift - kDigitBits);
  const bool inexact = tail != 0 || static_cast<std::uint32_t>(lower_shifted) != 0 || (aligned & 3) != 0;
  return {aligned >> 2, top.exponent - 3 * kDigitBits - shift + 2, inexact, negative, flags};
}

template <int Factors>
LOCKSTEP_REDUCE_INLINE int highest_digit(const Limbs<Factors>& number, int from) {
  LOCKSTEP_REDUCE_ROLLED
  for (int i = from; i >= 0; --i) {
    if (digit(number, i) != 0) return i;
  }
  return -1;
}

template <int Factors>
LOCKSTEP_REDUCE_INLINE Leading leading_bits(const Limbs<Factors>& number) {
  const int top = highest_digit(number, Limbs<Factors>::kCount - 1);
  TopDigits digits{{}, Limbs<Factors>::kLowestBit + kDigitBits * top};
  for (int i = 0; i < kLeadingDigits; ++i) digits.digit[i] = digit(number, top - i);
  digits.digit[kLeadingDigits] = digit(number, highest_digit(number, top - kLeadingDigits));
  return leading_bits(digits, number.flags);
}

/// Encodes `significand * 2^exponent`, plus a little if `inexact`. The significand is zero or has 55 to 63 bits.
template <class Real>
LOCKSTEP_REDUCE_INLINE typename Encoding<Real>::Bits nearest_even(std::uint64_t significand, int exponent,
                                                                  bool inexact) {
  using E = Encoding<Real>;
  if (significand == 0) return 0;
  const int highest = exponent + 63 - leading_zeros(significand);
  if (highest > E::kMaxExponent) return E::kInfinity;
  if (highest < E::kLowestBit - 1) return 0;
  const int lowest = highest - E::kPrecision + 1 > E::kLowestBit ? highest - E::kPrecision + 1 : E::kLowestBit;
  const int dropped = lowest - exponent;
  const std::uint64_t kept = significand >> dropped;
  const std::uint64_t rest = significand << (64 - dropped) | (inexact ? 1 : 0) | (kept & 1);
  const std::uint64_t up = rest > std::uint64_t{1} << 63 ? 1 : 0;
  // The hidden bit, and any carry out of the significand, count up the exponent field.
  const auto field = static_cast<std::uint64_t>(lowest - E::kLowestBit);
  return static_cast<typename E::Bits>((field << (E::kPrecision - 1)) + kept + up);
}

/// Gives `magnitude` its sign, unless an infinity or a NaN among the terms decides the result.
template <class Real>
LOCKSTEP_REDUCE_INLINE Real encode(const Leading& exact, typename Encoding<Real>::Bits magnitude) {
  using E = Encoding<Real>;
  const std::uint32_t special = exact.flags & kSawNonFinite;
  typename E::Bits bits = exact.negative ? magnitude | E::kSign : magnitude;
  if (special != 0) bits = E::kNan;
  if (special == kSawPlusInfinity) bits = E::kInfinity;
  if (special == kSawMinusInfinity) bits = E::kInfinity | E::kSign;
  return reinterpret_bits<Real>(bits);
}

template <class Real>
LOCKSTEP_REDUCE_INLINE Real not_a_number() {
  return reinterpret_bits<Real>(Encoding<Real>::kNan);
}

template <class Real>
LOCKSTEP_REDUCE_INLINE Real round_sum(const Leading& exact) {
  const bool inexact = exact.inexact || static_cast<std::uint64_t>(exact.bits) != 0;
  return encode<Real>(exact, nearest_even<Real>(exact.bits >> 64, exact.exponent + 64, inexact));
}

template <class Real>
LOCKSTEP_REDUCE_INLINE Real round_quotient(const Leading& exact, std::uint64_t divisor) {
  if (divisor == 0) return not_a_number<Real>();
  const int shift = leading_zeros(divisor);
  const std::uint64_t scaled = divisor << shift;
  const auto quotient = static_cast<std::uint64_t>(exact.bits / scaled);
  const bool inexact = exact.inexact || quotient * scaled != static_cast<std::uint64_t>(exact.bits);
  return encode<Real>(exact, nearest_even<Real>(quotient, exact.exponent + shift, inexact));
}

template <class Real>
LOCKSTEP_REDUCE_INLINE Real round_root(const Leading& exact) {
  const std::uint32_t special = exact.flags & kSawNonFinite;
  if (special == kSawMinusInfinity || (special == 0 && exact.negative && exact.bits != 0)) return not_a_number<Real>();
  if (exact.bits == 0) return encode<Real>(exact, 0);

  // An even exponent and 109 or 110 bits, whose integer root has 55.
  const int dropped = 16 + (exact.exponent & 1);
  const Uint128 square = exact.bits >> dropped;
  const auto head = static_cast<double>(static_cast<std::int64_t>(square >> 48));
  auto root = static_cast<std::int64_t>(__builtin_sqrt(head) * 0x1p24);
  // The estimate is off by a few units, so the remainder fits the low word.
  auto remainder = static_cast<std::int64_t>(static_cast<std::uint64_t>(square) -
                                             static_cast<std::uint64_t>(root) * static_cast<std::uint64_t>(root));
  LOCKSTEP_REDUCE_ROLLED
  for (; remainder < 0; --root) remainder += 2 * root - 1;
  LOCKSTEP_REDUCE_ROLLED
  for (; remainder > 2 * root; ++root) remainder -= 2 * root + 1;
  const bool inexact = exact.inexact || remainder != 0 || square << dropped != exact.bits;
  return encode<Real>(exact, nearest_even<Real>(root, (exact.exponent + dropped) / 2, inexact));
}

}  // namespace lockstep::reduce::detail
