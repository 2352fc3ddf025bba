#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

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
      // As in LAMMPS, the force fades within a thousandth of a radian of a straight line, where it has no direction.
      const T least = math::splat<T>(0.001);
      const T sine = math::sqrt(gap * (math::splat<T>(2) - gap));
      const T bend = math::kernel_acos(cosine, gap) - rest_angle;
      const T torque = stiffness * bend;
      return {-(torque + torque) * math::reciprocal(sine < least ? least : sine), torque * bend};
    }
  };

  static Potential<double> make(Coefficients c) { return {c[0], c[1] / 180 * kHalfTurn}; }

  static Magnitudes magnitudes(Coefficients c) { return {.force = math::abs(c[0])}; }
};

}  // namespace lockstep
