#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// A pair style less its tangent at the cutoff, so that both the force and the energy end at zero.
template <class Style>
struct ForceShifted {
  static constexpr auto kCoefficients = Style::kCoefficients;

  template <class T>
  struct Potential {
    T last_force;
    T intercept;
    typename Style::template Potential<T> inner;

    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const T distance = math::sqrt(distance_squared);
      const Interaction<T> whole = inner(distance_squared);
      return {math::fma(-last_force, math::reciprocal(distance), whole.force_over_distance),
              whole.energy + math::fma(last_force, distance, -intercept)};
    }
  };

  static Potential<double> make(Coefficients c, double cutoff) {
    const auto inner = Style::make(c, cutoff);
    const Interaction<double> last = cutoff > 0 ? inner(cutoff * cutoff) : Interaction<double>{};
    const double last_force = last.force_over_distance * cutoff;
    return {last_force, last.energy + last_force * cutoff, inner};
  }

  static Magnitudes magnitudes(Coefficients c, double cutoff) { return Style::magnitudes(c, cutoff); }
};

}  // namespace lockstep
