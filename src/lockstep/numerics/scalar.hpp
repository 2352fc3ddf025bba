#pragma once

// The arithmetic that physics may use beyond the operators, for one number on the host or on a GPU.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "lockstep/numerics/inline.hpp"

namespace lockstep {

/// A number type is one lane, or a vector of lanes.
template <class T>
struct LaneTraits {
  using Element = T;
  static constexpr int kCount = 1;
  template <class Other>
  using With = Other;
  using Word = std::uint32_t;
};

template <class T>
using ElementOf = typename LaneTraits<T>::Element;

template <class T>
inline constexpr int kLanes = LaneTraits<T>::kCount;

/// As many lanes of `Element` as T has.
template <class Element, class T>
using LanesOf = typename LaneTraits<T>::template With<Element>;

/// Unsigned and signed integers as wide as the lanes of T.
template <class T>
using BitsOf = LanesOf<std::conditional_t<sizeof(ElementOf<T>) == 4, std::uint32_t, std::uint64_t>, T>;
template <class T>
using SignedOf = LanesOf<std::conditional_t<sizeof(ElementOf<T>) == 4, std::int32_t, std::int64_t>, T>;

/// A 32-bit value for each lane of doubles. Vectors keep it in the low half of a 64-bit lane.
template <class Doubles>
using WordOf = typename LaneTraits<Doubles>::Word;

namespace math {

template <class Real>
inline constexpr int kMantissaBits = std::numeric_limits<Real>::digits - 1;

/// Adding this rounds a smaller number to an integer, which then stands in the low bits of the sum.
template <class Real>
inline constexpr Real kRoundingMagic = static_cast<Real>(std::uint64_t{3} << (kMantissaBits<Real> - 1));

template <class To, class From>
LOCKSTEP_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// The same value in every lane.
template <class T, class Value>
LOCKSTEP_INLINE T splat(Value value) {
  return static_cast<ElementOf<T>>(value) - T{};
}

LOCKSTEP_INLINE float fma(float a, float b, float c) { return ::fmaf(a, b, c); }
LOCKSTEP_INLINE double fma(double a, double b, double c) { return ::fma(a, b, c); }
LOCKSTEP_INLINE float sqrt(float x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  // sqrtf branches, which keeps the pairs of a loop from overlapping. A test compares the two for every float.
  const bool is_tiny = x < 0x1p-64F;
  const float scaled = is_tiny ? x * 0x1p64F : x;
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(scaled));
  const float guess = scaled * inverse;
  const float root = fma(fma(-guess, guess, scaled), 0.5F * inverse, guess);
  return x == 0 || inverse == 0 ? x : is_tiny ? root * 0x1p-32F : root;
#else
  return ::sqrtf(x);
#endif
}
LOCKSTEP_INLINE double sqrt(double x) { return ::sqrt(x); }
LOCKSTEP_INLINE float abs(float x) { return ::fabsf(x); }
LOCKSTEP_INLINE double abs(double x) { return ::fabs(x); }
LOCKSTEP_INLINE bool any(bool mask) { return mask; }
LOCKSTEP_INLINE bool is_finite(double x) { return abs(x) <= 0x1.fffffffffffffp1023; }

template <class Doubles>
LOCKSTEP_INLINE bool all_finite(const Doubles& values) {
  bool all = true;
  for (const double value : values) all = all && is_finite(value);
  return all;
}

/// 1 / x, correctly rounded, for 2^-126 <= |x| <= 2^126. Nearer to zero it may give NaN.
LOCKSTEP_INLINE float reciprocal(float x) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  // A test compares this with IEEE division for every float. Other cards divide until it has run there.
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  return fma(guess, fma(-x, guess, 1.0F), guess);
#else
  return 1.0F / x;
#endif
}
LOCKSTEP_INLINE double reciprocal(double x) { return 1.0 / x; }

LOCKSTEP_INLINE float to_real(std::int32_t n) { return static_cast<float>(n); }
LOCKSTEP_INLINE double to_real(std::int64_t n) { return static_cast<double>(n); }

LOCKSTEP_INLINE std::uint64_t multiply_wide(std::uint32_t a, std::uint32_t b) { return std::uint64_t{a} * b; }

LOCKSTEP_INLINE std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(multiply_wide(a, b) >> 32);
}

/// A square root within 1e-6, whose bits may differ between devices. It is for lists, never for physics.
LOCKSTEP_INLINE float rough_sqrt(float x) {
#ifdef __CUDA_ARCH__
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
  return root;
#else
  return sqrt(x);
#endif
}

}  // namespace math
}  // namespace lockstep
