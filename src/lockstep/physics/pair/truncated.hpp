#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

template <class Style>
inline constexpr PairForm kFormOf = PairForm::simple;

template <class Style>
requires requires { Style::kForm; }
inline constexpr PairForm kFormOf<Style> = Style::kForm;

/// What a style may know of two atoms beside their distance. Each form reads only its own members.
template <class T>
struct PairTraits {
  T here;     ///< coulomb: the first atom's charge; eam: the slope of its embedding energy
  T there;    ///< the same of the other atom
  T parting;  ///< dpd: the product of the separation and the relative velocity
  T noise;    ///< dpd: with the variance 2 kT / dt
};

/// The second argument of a potential that is not simple. `piece(number)` reads a Piece that is stored in Real.
template <class T, class Real, class Read>
struct PairContext : PairTraits<T> {
  using Stored = Real;

  int detail;  ///< what the style says
  Read piece;
};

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

    template <class Pair>
    LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared, [[maybe_unused]] const Pair& pair) const {
      if constexpr (kFormOf<Style> == PairForm::simple) {
        return (*this)(distance_squared);
      } else {
        const Interaction<T> whole = inner(distance_squared, pair);
        return {whole.force_over_distance, whole.energy - energy_shift};
      }
    }
  };

  /// The distance at which a pair with this cutoff ends.
  static double reach([[maybe_unused]] Coefficients c, double cutoff) {
    if constexpr (requires { &Style::reach; }) return Style::reach(c, cutoff);
    return cutoff;
  }

  static Potential<double> make(Coefficients c, double cutoff, [[maybe_unused]] bool shift) {
    const auto inner = Style::make(c, cutoff);
    const double end = reach(c, cutoff);
    double last_energy = 0;
    if constexpr (kFormOf<Style> == PairForm::simple) last_energy = shift && end > 0 ? inner(end * end).energy : 0;
    return {end * end, last_energy, inner};
  }
};

template <class Style, class T, class Fetch>
LOCKSTEP_INLINE auto load_truncated(const Fetch& fetch) {
  return typename Truncated<Style>::template Potential<T>{
      fetch(0), fetch(1), load_potential<Style, T>([&](int field) LOCKSTEP_LAMBDA { return fetch(field + 2); })};
}

}  // namespace lockstep
