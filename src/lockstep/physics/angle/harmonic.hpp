#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

/// u = K (theta - theta0)^2, with theta0 given in degrees
struct HarmonicAngle {
  static constexpr std::string_view kName = "harmonic";
  static constexpr std::array<Coefficient, 2> kCoefficients{{{.name = "K", .energy_power = 1}, {.name = "theta0"}}};

  template <class T>
  struct Potential {
    T stiffness;
    T rest_angle;

    LOCKSTEP_INLINE Bending<T> operator()(T cosine, T gap) const {
      const T bend = math::kernel_acos(cosine, gap) - rest_angle;
      const T torque = stiffness * bend;
      return {slope_against_cosine(torque + torque, gap), torque * bend};
    }
  };

  static Potential<double> make(Coefficients c) { return {c[0], c[1] / 180 * kHalfTurn}; }

  static Magnitudes magnitudes(Coefficients c) { return {.force = math::abs(c[0])}; }
};

}  // namespace lockstep
