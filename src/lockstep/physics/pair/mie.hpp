#pragma once

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"

namespace lockstep {

/// u = C epsilon ((sigma / r)^gammaR - (sigma / r)^gammaA), with the C that makes the well epsilon deep.
struct Mie {
  static constexpr std::string_view kName = "mie/cut";
  static constexpr std::array<Coefficient, 4> kCoefficients{{
      LjCut::kCoefficients[0],
      LjCut::kCoefficients[1],
      {.name = "gammaR", .mixes_as = MixesAs::length, .adapt_name = "gamma_repulsive"},
      {.name = "gammaA", .mixes_as = MixesAs::length, .adapt_name = "gamma_attractive"},
  }};

  template <class T>
  struct Potential {
    T strength;
    T sigma_squared;
    T repulsive;
    T attractive;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T inverse_2 = math::reciprocal(distance_squared);
      const T logarithm = math::kernel_log(sigma_squared * inverse_2) * math::splat<T>(0.5);
      const T repulsion = strength * math::kernel_exp(repulsive * logarithm);
      const T attraction = strength * math::kernel_exp(attractive * logarithm);
      return {(repulsive * repulsion - attractive * attraction) * inverse_2, repulsion - attraction};
    }
  };

  static Potential<double> make(Coefficients c, double /*cutoff*/) {
    const double gap = c[2] - c[3];
    if (c[1] == 0) return {0, 1, c[2], c[3]};
    return {c[0] * c[2] / gap * math::pow(c[2] / c[3], c[3] / gap), c[1] * c[1], c[2], c[3]};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) { return LjCut::magnitudes(c, cutoff); }

  static TailIntegrals tail(Coefficients c, double cutoff) {
    const double scale = make(c, cutoff).strength * cutoff * cutoff * cutoff;
    const double repulsion = scale * math::pow(c[1] / cutoff, c[2]) / (c[2] - 3);
    const double attraction = scale * math::pow(c[1] / cutoff, c[3]) / (c[3] - 3);
    return {repulsion - attraction, c[2] * repulsion - c[3] * attraction};
  }

  static std::string_view fault(Coefficients c, double /*cutoff*/) {
    return c[2] > 0 && c[3] > 0 && c[2] != c[3] ? "" : "gammaR and gammaA must be positive, and differ";
  }
};

}  // namespace lockstep
