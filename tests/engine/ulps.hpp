#pragma once

// Samples of every size, and errors in units of the last place.

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "models.hpp"

namespace lockstep::testing {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kExactBits = 160;

/// Positive, with any exponent from `least` to `most`.
inline double any_size(Random& random, int least, int most) {
  const double mantissa = random.between(1, 2);
  return std::ldexp(mantissa, least + random.below(most - least + 1));
}

inline double either_sign(Random& random, double x) { return random.one_in(2) ? x : -x; }

/// How far `value` is from `exact`, in units of the last place of a Real.
template <class Real>
double ulps_off(Real value, mpfr_srcptr exact) {
  using Limits = std::numeric_limits<Real>;
  if (mpfr_zero_p(exact)) return value == 0 ? 0 : kInfinity;
  MPFR_DECL_INIT(error, kExactBits);
  mpfr_sub_d(error, exact, value, MPFR_RNDN);
  mpfr_mul_2si(error, error, Limits::digits - std::max<mpfr_exp_t>(mpfr_get_exp(exact), Limits::min_exponent),
               MPFR_RNDN);
  return std::abs(mpfr_get_d(error, MPFR_RNDN));
}

}  // namespace lockstep::testing
