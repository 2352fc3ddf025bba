#pragma once

// Elementary functions for physics, beside kernel_log. They have no branches, and give the same bits for one lane, for
// a vector and on a GPU. Each is within two units in the last place.

#include "lockstep/numerics/lanes.hpp"

namespace lockstep::math {
namespace detail {

template <class T>
inline constexpr bool kIsFloat = sizeof(ElementOf<T>) == 4;

/// first + rest[0] x + rest[1] x^2 + ...
template <class T, class... Rest>
LOCKSTEP_INLINE T polynomial([[maybe_unused]] T x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat<T>(first);
  } else {
    return fma(polynomial(x, rest...), x, splat<T>(first));
  }
}

template <int N>
inline constexpr double kFactorial = N* kFactorial<N - 1>;
template <>
inline constexpr double kFactorial<0> = 1;

/// 1 / First! + x / (First + Step)! + x^2 / (First + 2 Step)! + ... up to the term with Last!.
template <int First, int Step, int Last, class T>
LOCKSTEP_INLINE T factorial_series([[maybe_unused]] T x) {
  constexpr double kCoefficient = 1 / kFactorial<First>;
  if constexpr (First >= Last) {
    return splat<T>(kCoefficient);
  } else {
    return fma(factorial_series<First + Step, Step, Last>(x), x, splat<T>(kCoefficient));
  }
}

/// 2^n, given n + kRoundingMagic.
template <class T>
LOCKSTEP_INLINE T power_of_two(T marked) {
  using Real = ElementOf<T>;
  return bit_cast<T>((bit_cast<BitsOf<T>>(marked) << kMantissaBits<Real>)+bit_cast<BitsOf<Real>>(Real{1}));
}

/// sin(x + QuarterTurns pi / 2)
template <int QuarterTurns, class T>
LOCKSTEP_INLINE T turned_sin(T x) {
  using Real = ElementOf<T>;
  constexpr Real kMagic = kRoundingMagic<Real>;
  const T marked = fma(x, splat<T>(0.63661977236758134), splat<T>(kMagic));
  const T quarters = kMagic - marked;
  T rest = fma(quarters, splat<T>(kIsFloat<T> ? 0x1.921fb6p0 : 0x1.921fb54442d18p0), x);
  rest = fma(quarters, splat<T>(kIsFloat<T> ? -0x1.777a5cp-25 : 0x1.1a62633145c07p-54), rest);
  rest = fma(quarters, splat<T>(kIsFloat<T> ? -0x1.ee59dap-50 : -0x1.f1976b7ed8fbcp-110), rest);

  const T step = -(rest * rest);
  const T sine = fma(rest * step, factorial_series<3, 2, (kIsFloat<T> ? 9 : 17)>(step), rest);
  const T cosine = factorial_series<0, 2, (kIsFloat<T> ? 10 : 16)>(step);
  const BitsOf<T> quadrant = bit_cast<BitsOf<T>>(marked) + BitsOf<Real>{QuarterTurns};
  const T magnitude = (quadrant & 1) == 0 ? sine : cosine;
  const T value = bit_cast<T>(bit_cast<BitsOf<T>>(magnitude) ^ ((quadrant >> 1) << (8 * sizeof(Real) - 1)));
  return abs(x) <= splat<T>(kIsFloat<T> ? 0x1p17 : 0x1p45) ? value : splat<T>(NAN);
}

/// (asin(s) / s - 1) / s^2 for s^2 up to 1 / 4, from Chebyshev interpolation.
template <class T>
LOCKSTEP_INLINE T arcsine_series(T square) {
  if constexpr (kIsFloat<T>) {
    return polynomial(square, 0.166666724, 0.0749885507, 0.0450013801, 0.0265545422, 0.0380850236);
  } else {
    return polynomial(square, 0.16666666666666669, 0.07499999999998433, 0.04464285714635543, 0.030381944138531247,
                      0.02237217294214989, 0.017352392720869973, 0.013971212973552933, 0.011479177415184906,
                      0.01032281435018578, 0.005457506718640358, 0.01740087944269402, -0.014851887071247204,
                      0.028757851367421566);
  }
}

}  // namespace detail

/// For any x: 0 where it underflows, and infinity where it overflows.
template <class T>
LOCKSTEP_INLINE T kernel_exp(T x) {
  using detail::kIsFloat;
  constexpr ElementOf<T> kMagic = kRoundingMagic<ElementOf<T>>;
  const T most = splat<T>(kIsFloat<T> ? 89 : 710);
  // Arithmetic that underflows is slow on a CPU, so these lanes compute something else.
  const auto vanishes = x < splat<T>(kIsFloat<T> ? -104 : -746);
  const T held = vanishes ? T{} : (x > most ? most : x);

  const T marked = fma(held, splat<T>(1.4426950408889634), splat<T>(kMagic));
  const T twos = marked - kMagic;
  T rest = fma(-twos, splat<T>(kIsFloat<T> ? 0x1.62e43p-1 : 0x1.62e42fefa39efp-1), held);
  rest = fma(-twos, splat<T>(kIsFloat<T> ? -0x1.05c61p-29 : 0x1.abc9e3b39803fp-56), rest);
  const T series = detail::factorial_series<0, 1, (kIsFloat<T> ? 7 : 13)>(rest);

  // 2^twos itself may be out of range, so it comes in two halves.
  const T half = fma(twos, splat<T>(0.5), splat<T>(kMagic));
  const T value = series * detail::power_of_two(half) * detail::power_of_two(marked - (half - kMagic));
  return vanishes ? T{} : value;
}

/// For |x| up to 2^17 in float32 and 2^45 in float64. Beyond that it is NaN.
template <class T>
LOCKSTEP_INLINE T kernel_sin(T x) {
  return detail::turned_sin<0>(x);
}

/// Over the range of kernel_sin.
template <class T>
LOCKSTEP_INLINE T kernel_cos(T x) {
  return detail::turned_sin<1>(x);
}

/// For a caller who knows `gap`, which is 1 - |x|, to more digits than x holds.
template <class T>
LOCKSTEP_INLINE T kernel_acos(T x, T gap) {
  using detail::kIsFloat;
  // acos x is pi / 2 - asin x, and towards the ends 2 asin sqrt((1 - x) / 2) or pi - 2 asin sqrt((1 + x) / 2).
  const auto is_central = abs(x) <= splat<T>(0.5);
  const T square = is_central ? x * x : gap * splat<T>(0.5);
  const T sine = is_central ? x : sqrt(square);
  const T arcsine = fma(sine * square, detail::arcsine_series(square), sine);

  const T quarters = is_central ? splat<T>(1) : (x < T{} ? splat<T>(2) : T{});
  const T factor = is_central ? splat<T>(-1) : (x < T{} ? splat<T>(-2) : splat<T>(2));
  const T low = fma(quarters, splat<T>(kIsFloat<T> ? -0x1.777a5cp-25 : 0x1.1a62633145c07p-54), factor * arcsine);
  return fma(quarters, splat<T>(kIsFloat<T> ? 0x1.921fb6p0 : 0x1.921fb54442d18p0), low);
}

/// NaN outside [-1, 1].
template <class T>
LOCKSTEP_INLINE T kernel_acos(T x) {
  return kernel_acos(x, splat<T>(1) - abs(x));
}

}  // namespace lockstep::math
