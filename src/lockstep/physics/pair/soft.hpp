#pragma once

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = A (1 + cos(pi r / cutoff))
struct Soft {
  static constexpr std::string_view kName = "soft";
  static constexpr std::array<Coefficient, 1> kCoefficients{{
      {.name = "A", .energy_power = 1, .mixes_as = MixesAs::energy, .adapt_name = "a"},
  }};

  template <class T>
  struct Potential {
    T height;
    T wavenumber;

    /// At `distance` between the atoms, and `way` from the top of the hill.
    LOCKSTEP_INLINE Interaction<T> at(T distance, T way) const {
      const T phase = wavenumber * way;
      return {per_distance(height * wavenumber * math::kernel_sin(phase), distance),
              math::fma(height, math::kernel_cos(phase), height)};
    }

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      return at(distance, distance);
    }
  };

  static Potential<double> make(Coefficients c, double cutoff) {
    return cutoff > 0 ? Potential<double>{c[0], kHalfTurn / cutoff} : Potential<double>{};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) { return {cutoff, math::abs(c[0]) / cutoff}; }
};

}  // namespace lockstep
