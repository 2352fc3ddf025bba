#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// No force and no energy, for pairs, bonds or angles.
struct Zero {
  static constexpr std::string_view kName = "zero";
  static constexpr std::array<Coefficient, 0> kCoefficients{};

  template <class T>
  struct Potential {
    LOCKSTEP_INLINE Interaction<T> operator()(T /*distance_squared*/) const { return {T{}, T{}}; }
    LOCKSTEP_INLINE Bending<T> operator()(T /*cosine*/, T /*gap*/) const { return {T{}, T{}}; }
  };

  static Potential<double> make(Coefficients /*c*/, double /*cutoff*/ = 0) { return {}; }
  static Magnitudes magnitudes(Coefficients /*c*/, double /*cutoff*/ = 0) { return {}; }
};

}  // namespace lockstep
