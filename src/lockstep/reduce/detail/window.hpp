// Exact sums in floating-point registers, for terms of like size.
//
// A level is a double that starts at 1.5 * 2^k. Adding a much smaller term rounds it to a multiple of the level's last
// bit, and what the rounding left out is itself a double. Two levels, the second taking what the first left, thus hold
// the exact sum of terms whose bits all lie in a window of 89 places, for four additions a term.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/encoding.hpp"

namespace lockstep::reduce::detail {

/// The sizes of some terms, as the high words of their magnitudes in float64.
struct Extent {
  static constexpr std::uint32_t kNone = 0xffffffff;

  std::uint32_t largest;
  /// Of the terms that are not exactly zero, or `kNone`. A product that underflowed counts as the smallest size.
  std::uint32_t smallest;

  /// Every term is below 2^top().
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE int top() const { return static_cast<int>(largest >> 20) - 1022; }
  /// No term of `precision` bits has a bit below 2^bottom(), nor has one that was rounded up to its size.
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE int bottom(int precision) const {
    return static_cast<int>(smallest >> 20) - 1023 - precision;
  }
};

/// Takes up to `kCapacity` terms below 2^top.
struct Window {
  static constexpr int kCapacity = 128;
  static constexpr int kUpperBits = 44;
  static constexpr int kBits = 89;
  // Between these the levels stay normal numbers, those of `for_product_errors` included.
  static constexpr int kHighestTop = 1014;
  static constexpr int kLowestTop = -930;

  int top;

  /// A little above the largest term, so that a slightly larger one later does not move the window.
  static LOCKSTEP_REDUCE_INLINE Window around(const Extent& extent) {
    const int top = extent.top() + 2;
    return {top < kLowestTop ? kLowestTop : (top > kHighestTop ? kHighestTop : top)};
  }

  [[nodiscard]] LOCKSTEP_REDUCE_INLINE bool holds(const Extent& extent, int precision) const {
    return extent.top() <= top && extent.bottom(precision) >= lower_unit();
  }

  /// If this window holds some rounded products of doubles, that one holds their rounding errors.
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE Window for_product_errors() const { return {top - 53}; }

  /// The exponent of each level's last bit.
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE int upper_unit() const { return top - kUpperBits; }
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE int lower_unit() const { return top - kBits; }
};

/// The encoding of an empty level whose last bit is 2^unit. A level's encoding less this one counts its units.
LOCKSTEP_REDUCE_INLINE std::int64_t empty_level(int unit) {
  return static_cast<std::int64_t>(unit + 52 + 1023) << 52 | std::int64_t{1} << 51;
}

/// Significant bits in the product of `Factors` values of type `Real`, once it is a double.
template <class Real, int Factors>
inline constexpr int kTermPrecision = sizeof(Real) == sizeof(double) ? 53 : Factors* Encoding<float>::kPrecision;

}  // namespace lockstep::reduce::detail
