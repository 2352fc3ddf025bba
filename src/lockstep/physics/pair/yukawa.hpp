#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = A exp(-kappa r) / r
struct Yukawa {
  static constexpr std::string_view kName = "yukawa";
  static constexpr std::array<Coefficient, 1> kCoefficients{{
      {.name = "A", .energy_power = 1, .length_power = 1, .mixes_as = MixesAs::energy, .adapt_name = "alpha"},
  }};
  static constexpr std::array<Coefficient, 1> kSettings{{{.name = "kappa", .length_power = -1}}};

  template <class T>
  struct Potential {
    T strength;
    T kappa;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T inverse = math::reciprocal(distance);
      const T energy = strength * math::kernel_exp(-kappa * distance) * inverse;
      return {energy * (kappa + inverse) * inverse, energy};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {c[0], c[1]}; }

  /// Nothing says how near the atoms come, but they do come some screening lengths within the cutoff.
  static Magnitudes magnitudes(Coefficients c, double cutoff) {
    const auto force_at = [&](double r) { return math::abs(make(c, cutoff)(r * r).force_over_distance * r); };
    const double far = c[1] * cutoff > 16 ? cutoff - 8 / c[1] : cutoff / 2;
    return {cutoff / 4, force_at(far), force_at(cutoff / 4)};
  }
};

}  // namespace lockstep
