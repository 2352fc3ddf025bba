#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = A exp(-r / rho) - C / r^6
struct Buckingham {
  static constexpr std::string_view kName = "buck";
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      {.name = "A", .energy_power = 1, .adapt_name = "a"},
      {.name = "rho", .length_power = 1},
      {.name = "C", .energy_power = 1, .length_power = 6, .adapt_name = "c"},
  }};

  template <class T>
  struct Potential {
    T height;
    T rate;
    T dispersion;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T inverse_2 = math::reciprocal(distance_squared);
      const T repulsion = height * math::kernel_exp(-rate * distance);
      const T attraction = dispersion * (inverse_2 * inverse_2 * inverse_2);
      return {math::fma(rate * distance, repulsion, math::splat<T>(-6) * attraction) * inverse_2,
              repulsion - attraction};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {c[0], 1 / c[1], c[2]}; }

  /// Atoms touch at about ten times rho.
  static Magnitudes magnitudes(Coefficients c, double cutoff) {
    const double length = 10 * c[1] < cutoff ? 10 * c[1] : cutoff;
    const double cube = length * length * length;
    const double repulsion = math::abs(c[0]) / c[1];
    return {length, repulsion * math::kernel_exp(-length / c[1]) + math::abs(c[2]) / (cube * cube * length), repulsion};
  }

  static TailIntegrals tail(Coefficients c, double cutoff) {
    const double x = cutoff / c[1];
    const double repulsion = c[0] * math::kernel_exp(-x) * c[1] * c[1] * c[1];
    const double attraction = c[2] / (cutoff * cutoff * cutoff);
    return {repulsion * (2 + x * (2 + x)) - attraction / 3, repulsion * (6 + x * (6 + x * (3 + x))) - 2 * attraction};
  }

  static std::string_view fault(Coefficients c, double /*cutoff*/) { return c[1] > 0 ? "" : "rho must be positive"; }
};

}  // namespace lockstep
