#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// Dissipative particle dynamics (Groot and Warren, 1997). With w = 1 - r / cutoff, the force along the pair is
/// A w - gamma w^2 dr/dt + sqrt(gamma) w noise.
struct Dpd {
  static constexpr std::string_view kName = "dpd";
  static constexpr PairForm kForm = PairForm::dpd;
  static constexpr std::array<Coefficient, 2> kCoefficients{{
      {.name = "A", .energy_power = 1, .length_power = -1},
      {.name = "gamma", .energy_power = 1, .length_power = -1},
  }};
  static constexpr std::array<Coefficient, 2> kSettings{{{.name = "T"}, {.name = "seed", .role = Role::seed}}};

  template <class T>
  struct Potential {
    T strength;
    T friction;
    T root_friction;
    T inverse_cutoff;
    T height;

    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, const Pair& pair) const {
      const T distance = math::sqrt(distance_squared);
      const T inverse = per_distance(math::splat<T>(1), distance);
      const T weight = math::fma(-distance, inverse_cutoff, math::splat<T>(1));
      const T push =
          math::fma(root_friction, pair.noise, math::fma(-friction * weight, pair.parting * inverse, strength));
      return {push * (weight * inverse), height * (weight * weight)};
    }
  };

  static Potential<double> make(Coefficients c, double cutoff) {
    return {c[0], c[1], math::sqrt(c[1]), cutoff > 0 ? 1 / cutoff : 0, c[0] * cutoff / 2};
  }

  /// The noise is of the size of thermal forces, however small A is.
  static Magnitudes magnitudes(Coefficients c, double cutoff) { return {cutoff, math::abs(c[0]), HUGE_VAL}; }

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    return c[1] < 0 ? "gamma must not be negative" : "";
  }
};

/// The same with A = 0, and a temperature that goes from one value to another over a run.
struct DpdThermostat {
  static constexpr std::string_view kName = "dpd/tstat";
  static constexpr PairForm kForm = PairForm::dpd;
  static constexpr std::array<Coefficient, 1> kCoefficients{Dpd::kCoefficients[1]};
  static constexpr std::array<Coefficient, 3> kSettings{{{.name = "Tstart"}, {.name = "Tstop"}, Dpd::kSettings[1]}};

  static std::string_view fault(Coefficients c, double cutoff) { return Dpd::fault(std::array{0.0, c[0]}, cutoff); }
};

}  // namespace lockstep
