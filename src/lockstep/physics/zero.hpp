#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// No force and no energy, for pairs or bonds.
struct Zero {
  static constexpr std::string_view kName = "zero";
  static constexpr std::array<Coefficient, 0> kCoefficients{};

  template <class T>
  struct Potential {
    LOCKSTEP_INLINE Interaction<T> operator()(T /*distance_squared*/) const { return {T{}, T{}}; }
  };

  static Potential<double> make(Coefficients /*c*/) { return {}; }
  static Magnitudes magnitudes(Coefficients /*c*/) { return {}; }
  static TailIntegrals tail(Coefficients /*c*/, double /*cutoff*/) { return {}; }
};

}  // namespace lockstep
