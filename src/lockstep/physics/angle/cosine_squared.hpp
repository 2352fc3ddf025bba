#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = K (cos theta - cos theta0)^2, with theta0 given in degrees
struct CosineSquaredAngle {
  static constexpr std::string_view kName = "cosine/squared";
  static constexpr std::array<Coefficient, 2> kCoefficients{{{.name = "K", .energy_power = 1}, {.name = "theta0"}}};

  template <class T>
  struct Potential {
    T stiffness;
    T rest_cosine;

    LOCKSTEP_INLINE Bending<T> operator()(T cosine, T /*gap*/) const {
      const T bend = cosine - rest_cosine;
      const T half_slope = stiffness * bend;
      return {half_slope + half_slope, half_slope * bend};
    }
  };

  static Potential<double> make(Coefficients c) { return {c[0], math::kernel_cos(c[1] / 180 * kHalfTurn)}; }

  static Magnitudes magnitudes(Coefficients c) { return {.force = math::abs(c[0])}; }
};

}  // namespace lockstep
