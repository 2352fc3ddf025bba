#pragma once

#include "lockstep/physics/pair/lj_cut.hpp"

namespace lockstep {

/// Lennard-Jones plus a quartic from the inner cutoff on, so that the energy and two derivatives end at zero.
struct LjGromacs {
  static constexpr std::string_view kName = "lj/gromacs";
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      LjCut::kCoefficients[0],
      LjCut::kCoefficients[1],
      {.name = "inner", .length_power = 1, .mixes_as = MixesAs::length, .role = Role::inner_cutoff},
  }};
  static constexpr std::array<Coefficient, 1> kSettings{kCoefficients[2]};

  template <class T>
  struct Potential {
    T inner;
    T constant;
    T cubic;
    T quartic;
    LjCut::Potential<T> core;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const T way = distance > inner ? distance - inner : T{};
      const T slope = way * way * math::fma(math::splat<T>(4) * quartic, way, math::splat<T>(3) * cubic);
      const Interaction<T> whole = core(distance_squared);
      return {math::fma(-slope, math::reciprocal(distance), whole.force_over_distance),
              whole.energy + math::fma(way * way * way, math::fma(quartic, way, cubic), constant)};
    }
  };

  static Potential<double> make(Coefficients c, double cutoff) {
    const LjCut::Potential<double> core = LjCut::make(c);
    const double square = cutoff * cutoff;
    const double sixth = square * square * square;
    const double width = cutoff - c[2];
    // The derivatives at the cutoff, each times its power of the width.
    const double first = -core(square).force_over_distance * cutoff * width;
    const double second = (13 * core.force_12 / sixth + 7 * core.force_6) / (sixth * square) * width * width;
    const double cube = width * width * width;
    return {c[2], first / 2 - second / 12 - core(square).energy, (second / 3 - first) / cube,
            (first / 2 - second / 4) / (cube * width), core};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) { return LjCut::magnitudes(c, cutoff); }

  static std::string_view fault(Coefficients c, double cutoff) {
    return c[2] > 0 && c[2] < cutoff ? "" : "the inner cutoff must be positive, and less than the outer";
  }
};

}  // namespace lockstep
