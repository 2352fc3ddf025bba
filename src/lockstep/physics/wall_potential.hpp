#pragma once

#include <cstdint>

#include "lockstep/numerics/inline.hpp"

namespace lockstep {

enum class WallKind : std::uint8_t {
  lj93,      ///< epsilon (2/15 (sigma / r)^9 - (sigma / r)^3)
  lj126,     ///< 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
  harmonic,  ///< epsilon (r - cutoff)^2
};

/// A wall's effect at a distance within its cutoff. T needs the four operators alone, so it can be a formula too.
template <class T>
struct WallPotential {
  WallKind kind;
  T epsilon;
  T sigma;
  T cutoff;

  /// Away from the wall.
  LOCKSTEP_INLINE T force(const T& distance) const {
    if (kind == WallKind::harmonic) return 2.0 * epsilon * (cutoff - distance);
    const T inverse = 1.0 / distance;
    const T third = cube(sigma * inverse);
    const T sixth = third * third;
    return epsilon * inverse * (kind == WallKind::lj93 ? third * (1.2 * sixth - 3.0) : sixth * (48.0 * sixth - 24.0));
  }

  /// Zero at the cutoff.
  T energy(const T& distance) const { return unshifted(distance) - unshifted(cutoff); }

 private:
  static LOCKSTEP_INLINE T cube(const T& x) { return x * x * x; }

  T unshifted(const T& distance) const {
    if (kind == WallKind::harmonic) return epsilon * (cutoff - distance) * (cutoff - distance);
    const T third = cube(sigma / distance);
    const T sixth = third * third;
    return epsilon * (kind == WallKind::lj93 ? third * (2.0 / 15 * sixth - 1.0) : 4.0 * sixth * (sixth - 1.0));
  }
};

}  // namespace lockstep
