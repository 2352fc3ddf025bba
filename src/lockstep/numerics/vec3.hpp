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

template <class To, class From>
LOCKSTEP_INLINE Vec3<To> converted(const Vec3<From>& v) {
  return {static_cast<To>(v[0]), static_cast<To>(v[1]), static_cast<To>(v[2])};
}

}  // namespace lockstep
