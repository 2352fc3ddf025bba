#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = K (r - r0)^2
struct HarmonicBond {
  static constexpr std::string_view kName = "harmonic";
  static constexpr std::array<Coefficient, 2> kCoefficients{{
      {.name = "K", .energy_power = 1, .length_power = -2, .adapt_name = "k"},
      {.name = "r0", .length_power = 1, .adapt_name = "r0"},
  }};

  template <class T>
  struct Potential {
    T stiffness;
    T rest_length;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T stretch = distance - rest_length;
      const T tension = stiffness * stretch;
      return {per_distance(-(tension + tension), distance), tension * stretch};
    }
  };

  static Potential<double> make(Coefficients c) { return {c[0], c[1]}; }

  static Magnitudes magnitudes(Coefficients c) { return {math::abs(c[1]), math::abs(c[0] * (c[1] == 0 ? 1 : c[1]))}; }
};

}  // namespace lockstep
