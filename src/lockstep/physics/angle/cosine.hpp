#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// u = K (1 + cos theta)
struct CosineAngle {
  static constexpr std::string_view kName = "cosine";
  static constexpr std::array<Coefficient, 1> kCoefficients{{{.name = "K", .energy_power = 1}}};

  template <class T>
  struct Potential {
    T stiffness;

    LOCKSTEP_INLINE Bending<T> operator()(T cosine, T /*gap*/) const {
      return {stiffness, math::fma(stiffness, cosine, stiffness)};
    }
  };

  static Potential<double> make(Coefficients c) { return {c[0]}; }

  static Magnitudes magnitudes(Coefficients c) { return {.force = math::abs(c[0])}; }
};

}  // namespace lockstep
