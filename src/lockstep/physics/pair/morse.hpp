#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = D0 (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0)))
struct Morse {
  static constexpr std::string_view kName = "morse";
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      {.name = "D0", .energy_power = 1, .adapt_name = "d0"},
      {.name = "alpha", .length_power = -1, .adapt_name = "alpha"},
      {.name = "r0", .length_power = 1, .adapt_name = "r0"},
  }};

  /// The energy is zero at infinity, or else at r0. Adding D0 afterwards would cost the smaller of them its digits.
  template <class T, bool IsZeroAtRest>
  struct Well {
    T depth;
    T alpha;
    T rest_length;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T decay = math::kernel_exp(alpha * (rest_length - distance));
      const T excess = decay - math::splat<T>(1);
      return {per_distance((depth + depth) * alpha * (decay * excess), distance),
              depth * (IsZeroAtRest ? excess * excess : decay * (decay - math::splat<T>(2)))};
    }
  };

  template <class T>
  using Potential = Well<T, false>;

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {c[0], c[1], c[2]}; }

  static Magnitudes magnitudes(Coefficients c, double /*cutoff*/) {
    if (c[0] == 0 || c[1] == 0) return {};
    return {math::abs(c[2] != 0 ? c[2] : 1 / c[1]), math::abs(c[0] * c[1])};
  }
};

}  // namespace lockstep
