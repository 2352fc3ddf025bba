#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// Any pair style, cut off and with its energy shifted.
template <class Style>
struct Truncated {
  template <class T>
  struct Potential {
    T cutoff_squared;
    T energy_shift;
    typename Style::template Potential<T> inner;

    /// Meaningful only within the cutoff.
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
      const Interaction<T> whole = inner(distance_squared);
      return {whole.force_over_distance, whole.energy - energy_shift};
    }
  };

  /// The distance at which a pair with this cutoff ends.
  static double reach([[maybe_unused]] Coefficients c, double cutoff) {
    if constexpr (requires { &Style::reach; }) return Style::reach(c, cutoff);
    return cutoff;
  }

  static Potential<double> make(Coefficients c, double cutoff, bool shift) {
    const auto inner = Style::make(c, cutoff);
    const double end = reach(c, cutoff);
    return {end * end, shift && end > 0 ? inner(end * end).energy : 0, inner};
  }
};

template <class Style, class T, class Fetch>
LOCKSTEP_INLINE auto load_truncated(const Fetch& fetch) {
  return typename Truncated<Style>::template Potential<T>{
      fetch(0), fetch(1), load_potential<Style, T>([&](int field) LOCKSTEP_LAMBDA { return fetch(field + 2); })};
}

}  // namespace lockstep
