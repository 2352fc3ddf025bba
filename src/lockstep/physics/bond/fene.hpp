#pragma once

#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = -K R0^2 / 2 log(1 - (r / R0)^2), plus the repulsive part of Lennard-Jones raised by epsilon.
struct FeneBond {
  static constexpr std::string_view kName = "fene";
  static constexpr std::array<Coefficient, 4> kCoefficients{{
      {.name = "K", .energy_power = 1, .length_power = -2, .adapt_name = "k"},
      {.name = "R0", .length_power = 1, .adapt_name = "r0"},
      {.name = "epsilon", .energy_power = 1},
      {.name = "sigma", .length_power = 1},
  }};

  static constexpr std::string_view kStrainWarning =
      "FENE bond too long: beyond 0.9487 R0 its force grows only linearly, and at 2 R0 the run stops";

  template <class T>
  struct Potential {
    T stiffness;
    T inverse_limit_squared;
    T energy_scale;
    T core_squared;
    T core_energy;
    LjCut::Potential<T> core;

    LOCKSTEP_INLINE T slack(T distance_squared) const {
      return math::fma(-distance_squared, inverse_limit_squared, math::splat<T>(1));
    }

    LOCKSTEP_INLINE auto is_strained(T distance_squared) const { return slack(distance_squared) < math::splat<T>(0.1); }

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      // As in LAMMPS, whose users' rough starts rely on it, the slack is held at 0.1 until the bond breaks.
      const T free_slack = slack(distance_squared);
      const T held_slack = is_strained(distance_squared) ? math::splat<T>(0.1) : free_slack;
      const Interaction<T> repulsion = core(distance_squared);
      const auto in_core = distance_squared < core_squared;
      const T force =
          math::fma(-stiffness, math::reciprocal(held_slack), in_core ? repulsion.force_over_distance : T{});
      return {free_slack > math::splat<T>(-3) ? force : math::splat<T>(NAN),
              math::fma(energy_scale, math::kernel_log(held_slack), in_core ? repulsion.energy + core_energy : T{})};
    }
  };

  static Potential<double> make(Coefficients c) {
    constexpr double kCubeRootOfTwo = 1.2599210498948732;
    const double limit_squared = c[1] * c[1];
    return {c[0], 1 / limit_squared,        -0.5 * c[0] * limit_squared, kCubeRootOfTwo * c[3] * c[3],
            c[2], LjCut::make(c.subspan(2))};
  }

  static Magnitudes magnitudes(Coefficients c) { return {math::abs(c[1]), math::abs(c[0] * c[1])}; }
};

}  // namespace lockstep
