#pragma once

#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/pair/soft.hpp"

namespace lockstep {

/// A well: -epsilon up to sigma, and from there -epsilon cos^2 of a phase that reaches pi / 2 at the cutoff.
/// `wca` adds a repulsive core that ends at sigma.
struct CosineSquared {
  static constexpr std::string_view kName = "cosine/squared";
  static constexpr std::array<Coefficient, 3> kCoefficients{{
      {.name = "epsilon", .energy_power = 1},
      {.name = "sigma", .length_power = 1},
      {.name = "wca", .is_switch = true},
  }};

  template <class T>
  struct Potential {
    T sigma;
    T core_squared;
    T core_energy;
    Soft::Potential<T> well;
    LjCut::Potential<T> core;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const Interaction<T> attraction = well.at(distance, distance > sigma ? distance - sigma : T{});
      const Interaction<T> repulsion = core(distance_squared);
      const auto in_core = distance_squared < core_squared;
      return {attraction.force_over_distance + (in_core ? repulsion.force_over_distance : T{}),
              attraction.energy + (in_core ? repulsion.energy + core_energy : T{})};
    }
  };

  static Potential<double> make(Coefficients c, double cutoff) {
    constexpr double kSixthRootOfTwo = 1.122462048309373;
    return {c[1], c[2] * c[1] * c[1], c[0], Soft::make(std::array{-0.5 * c[0]}, cutoff - c[1]),
            LjCut::make(std::array{c[0], c[1] / kSixthRootOfTwo})};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) {
    const double length = c[1] > 0 ? c[1] : cutoff;
    return {length, math::abs(c[0]) / length};
  }

  static std::string_view fault(Coefficients c, double cutoff) {
    if (cutoff < c[1]) return "the cutoff must not be less than sigma";
    return cutoff == c[1] && c[2] == 0 ? "the cutoff may equal sigma only with `wca`" : "";
  }
};

}  // namespace lockstep
