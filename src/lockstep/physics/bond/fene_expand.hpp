#pragma once

#include "lockstep/physics/bond/fene.hpp"
#include "lockstep/physics/expanded.hpp"

namespace lockstep {

/// FENE of r - delta.
struct FeneExpandBond {
  static constexpr std::string_view kName = "fene/expand";
  static constexpr std::array<Coefficient, 5> kCoefficients{{
      FeneBond::kCoefficients[0],
      FeneBond::kCoefficients[1],
      {.name = "epsilon", .energy_power = 1, .adapt_name = "epsilon"},
      {.name = "sigma", .length_power = 1, .adapt_name = "sigma"},
      {.name = "delta", .length_power = 1, .adapt_name = "shift"},
  }};

  static constexpr std::string_view kStrainWarning =
      "FENE bond too long: beyond delta + 0.9487 R0 its force grows only linearly, and at delta + 2 R0 the run stops";

  template <class T>
  using Potential = Expanded<FeneBond, T>;

  static Potential<double> make(Coefficients c) { return {c[4], FeneBond::make(c)}; }

  static Magnitudes magnitudes(Coefficients c) { return FeneBond::magnitudes(c); }
};

}  // namespace lockstep
