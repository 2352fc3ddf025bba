#pragma once

#include "lockstep/physics/pair/lj_cut.hpp"

namespace lockstep {

/// Lennard-Jones up to its inflection, and from there the cubic that takes the energy and the force to zero together.
struct LjCubic {
  static constexpr std::string_view kName = "lj/cubic";
  static constexpr auto kCoefficients = LjCut::kCoefficients;
  static constexpr bool kHasCutoff = false;

  static constexpr double kInflection = 1.2444550602598081;  // (26 / 7)^(1 / 6)

  template <class T>
  struct Potential {
    T joint;
    T joint_energy;
    T joint_force;
    T third;  ///< a sixth of minus the third derivative
    LjCut::Potential<T> core;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T way = distance - joint;
      const T bend = third * way * way;
      const Interaction<T> inner = core(distance_squared);
      const T force = math::fma(math::splat<T>(3), bend, joint_force);
      return {way > T{} ? force * math::reciprocal(distance) : inner.force_over_distance,
              way > T{} ? math::fma(-way, joint_force + bend, joint_energy) : inner.energy};
    }
  };

  static double reach(Coefficients c, double /*cutoff*/) { return math::abs(c[1]) * kInflection * 67 / 48; }

  static Potential<double> make(Coefficients c, double cutoff) {
    if (c[1] == 0) return {};
    const double joint = math::abs(c[1]) * kInflection;
    const double width = reach(c, cutoff) - joint;
    const Interaction<double> there = LjCut::make(c)(joint * joint);
    const double force = there.force_over_distance * joint;
    return {joint, there.energy, force, -force / (3 * width * width), LjCut::make(c)};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) { return LjCut::magnitudes(c, cutoff); }
};

}  // namespace lockstep
