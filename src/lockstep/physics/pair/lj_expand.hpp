#pragma once

#include "lockstep/physics/expanded.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"

namespace lockstep {

/// Lennard-Jones of r - delta. The cutoff is that of r - delta too.
struct LjExpand {
  static constexpr std::string_view kName = "lj/expand";
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      LjCut::kCoefficients[0],
      LjCut::kCoefficients[1],
      {.name = "delta", .length_power = 1, .mixes_as = MixesAs::mean, .adapt_name = "delta"},
  }};

  template <class T>
  using Potential = Expanded<LjCut, T>;

  static Potential<double> make(Coefficients c, double /*cutoff*/) { return {c[2], LjCut::make(c)}; }

  static double reach(Coefficients c, double cutoff) { return cutoff + c[2] > 0 ? cutoff + c[2] : 0; }

  static Magnitudes magnitudes(Coefficients c, double cutoff) {
    const Magnitudes core = LjCut::magnitudes(c, cutoff);
    return {core.length + (c[2] > 0 ? c[2] : 0), core.force};
  }

  static TailIntegrals tail(Coefficients c, double cutoff) {
    const LjCut::Potential<double> p = LjCut::make(c);
    const double ratio = c[2] / cutoff;
    // These integrate (s + delta)^2 / s^n and (s + delta)^3 / s^(n + 1), in units of cutoff^(3 - n).
    const auto energy = [&](double n) { return 1 / (n - 3) + ratio * (2 / (n - 2) + ratio / (n - 1)); };
    const auto virial = [&](double n) {
      return 1 / (n - 3) + ratio * (3 / (n - 2) + ratio * (3 / (n - 1) + ratio / n));
    };
    const double cutoff_3 = cutoff * cutoff * cutoff;
    const double cutoff_9 = cutoff_3 * cutoff_3 * cutoff_3;
    return {p.energy_12 * energy(12) / cutoff_9 + p.energy_6 * energy(6) / cutoff_3,
            p.force_12 * virial(12) / cutoff_9 + p.force_6 * virial(6) / cutoff_3};
  }
};

}  // namespace lockstep
