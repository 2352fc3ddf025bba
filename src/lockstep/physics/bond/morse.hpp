#pragma once

#include "lockstep/physics/pair/morse.hpp"

namespace lockstep {

/// u = D0 (1 - exp(-alpha (r - r0)))^2
struct MorseBond {
  static constexpr std::string_view kName = "morse";
  static constexpr auto kCoefficients = Morse::kCoefficients;

  template <class T>
  using Potential = Morse::Well<T, true>;

  static Potential<double> make(Coefficients c) { return {c[0], c[1], c[2]}; }

  /// Those of the harmonic bond that it resembles near r0.
  static Magnitudes magnitudes(Coefficients c) {
    const Magnitudes well = Morse::magnitudes(c, 0);
    return {well.length, well.force * math::abs(c[1]) * well.length};
  }
};

}  // namespace lockstep
