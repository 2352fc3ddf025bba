#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = -A exp(-B r^2)
struct Gauss {
  static constexpr std::string_view kName = "gauss";
  static constexpr std::array<Coefficient, 2> kCoefficients{{
      {.name = "A", .energy_power = 1, .mixes_as = MixesAs::signed_energy, .adapt_name = "a"},
      {.name = "B", .length_power = -2, .mixes_as = MixesAs::inverse_area},
  }};

  template <class T>
  struct Potential {
    T height;
    T rate;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T energy = height * math::kernel_exp(-rate * distance_squared);
      return {(rate + rate) * energy, energy};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {-c[0], c[1]}; }

  static Magnitudes magnitudes(Coefficients c, double cutoff) {
    const double rate = math::abs(c[1]);
    const double length = rate * cutoff * cutoff > 1 ? 1 / math::sqrt(rate) : cutoff;
    return {length, math::abs(c[0]) * rate * length};
  }
};

}  // namespace lockstep
