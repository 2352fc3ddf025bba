#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
struct LjCut {
  static constexpr std::string_view kName = "lj/cut";
  static constexpr std::array<Coefficient, 2> kCoefficients{{
      {.name = "epsilon", .energy_power = 1, .mixes_as = MixesAs::energy, .adapt_name = "epsilon"},
      {.name = "sigma", .length_power = 1, .mixes_as = MixesAs::length, .adapt_name = "sigma"},
  }};

  template <class T>
  struct Potential {
    T force_12;
    T force_6;
    T energy_12;
    T energy_6;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T inverse_2 = math::reciprocal(distance_squared);
      const T inverse_4 = inverse_2 * inverse_2;
      const T inverse_6 = inverse_4 * inverse_2;
      return {(inverse_4 * inverse_4) * math::fma(force_12, inverse_6, force_6),
              inverse_6 * math::fma(energy_12, inverse_6, energy_6)};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/ = 0) {
    const double sigma_6 = c[1] * c[1] * c[1] * c[1] * c[1] * c[1];
    const double attraction = 4 * c[0] * sigma_6;
    const double repulsion = attraction * sigma_6;
    return {12 * repulsion, -6 * attraction, repulsion, -attraction};
  }

  static Magnitudes magnitudes(Coefficients c, double /*cutoff*/) {
    if (c[0] == 0 || c[1] == 0) return {};
    return {math::abs(c[1]), math::abs(c[0] / c[1])};
  }

  static TailIntegrals tail(Coefficients c, double cutoff) {
    const Potential<double> p = make(c);
    const double cutoff_3 = cutoff * cutoff * cutoff;
    const double cutoff_9 = cutoff_3 * cutoff_3 * cutoff_3;
    return {p.energy_12 / (9 * cutoff_9) + p.energy_6 / (3 * cutoff_3),
            p.force_12 / (9 * cutoff_9) + p.force_6 / (3 * cutoff_3)};
  }
};

}  // namespace lockstep
