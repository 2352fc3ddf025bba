#pragma once

// Physics is written once over a number type T: float or double, or on the host a vector of either. It may use the
// operators, `condition ? a : b`, and the functions of lockstep::math. All of them round alike for every T.

#include "lockstep/numerics/scalar.hpp"
#include "lockstep/numerics/vec3.hpp"

#ifndef __CUDACC__
#include "lockstep/numerics/simd.hpp"
#endif

namespace lockstep::math {

/// Converts lane by lane, as static_cast does.
template <class To, class From>
LOCKSTEP_INLINE To convert(From from) {
  if constexpr (kLanes<From> == 1) {
    return static_cast<To>(from);
  }
#ifndef __CUDACC__
  else if constexpr (std::is_same_v<ElementOf<From>, std::uint64_t> && std::is_same_v<ElementOf<To>, std::uint32_t>) {
    return narrow(from);
  } else {
    return __builtin_convertvector(from, To);
  }
#endif
}

template <class T>
LOCKSTEP_INLINE T norm_squared(const Vec3<T>& v) {
  return fma(v[2], v[2], fma(v[1], v[1], v[0] * v[0]));
}

/// The natural logarithm of a positive normal number, within three units in the last place.
template <class T>
LOCKSTEP_INLINE T kernel_log(T x) {
  using Real = ElementOf<T>;
  using Bits = BitsOf<Real>;
  constexpr int kShift = kMantissaBits<Real>;
  constexpr Real kMagic = kRoundingMagic<Real>;
  const Bits root_half = bit_cast<Bits>(static_cast<Real>(0.70710678118654752));
  const Bits one = bit_cast<Bits>(Real{1});

  // x = 2^exponent m, with m between sqrt(1/2) and sqrt(2).
  const BitsOf<T> moved = bit_cast<BitsOf<T>>(x) + (one - root_half);
  const T exponent = bit_cast<T>((moved >> kShift) + (bit_cast<Bits>(kMagic) - (one >> kShift))) - kMagic;
  const T m = bit_cast<T>((moved & ((Bits{1} << kShift) - 1)) + root_half);

  // log m = 2 atanh s
  const T s = (m - Real{1}) / (m + Real{1});
  const T s2 = s * s;
  constexpr int kTerms = sizeof(Real) == 4 ? 4 : 10;
  T series = splat<T>(2.0 / (2 * kTerms + 1));
  LOCKSTEP_UNROLL
  for (int term = kTerms - 1; term > 0; --term) series = fma(series, s2, splat<T>(2.0 / (2 * term + 1)));
  return fma(exponent, splat<T>(0.69314718055994531), fma(s * s2, series, s + s));
}

}  // namespace lockstep::math
