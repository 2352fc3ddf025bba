#pragma once

#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// A pair or bond style moved outwards: u(r - shift).
template <class Style, class T>
struct Expanded {
  T shift;
  typename Style::template Potential<T> inner;

  LOCKSTEP_INLINE auto is_strained(T distance_squared) const {
    const T gap = math::sqrt(distance_squared) - shift;
    return inner.is_strained(gap * gap);
  }

  LOCKSTEP_INLINE Interaction<T> operator()(T distance_squared) const {
    const T distance = math::sqrt(distance_squared);
    const T gap = distance - shift;
    const Interaction<T> whole = inner(gap * gap);
    return {whole.force_over_distance * gap * math::reciprocal(distance), whole.energy};
  }
};

}  // namespace lockstep
