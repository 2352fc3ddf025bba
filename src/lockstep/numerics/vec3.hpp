#pragma once

#include "lockstep/numerics/inline.hpp"

namespace lockstep {

template <class T>
struct Vec3 {
  T component[3];

  LOCKSTEP_INLINE constexpr T& operator[](int axis) { return component[axis]; }
  LOCKSTEP_INLINE constexpr const T& operator[](int axis) const { return component[axis]; }
  bool operator==(const Vec3&) const = default;
};

}  // namespace lockstep
