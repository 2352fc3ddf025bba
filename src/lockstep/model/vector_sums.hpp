#pragma once

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

inline Vec3<double> minus(const Vec3<double>& a, const Vec3<double>& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Vec3<double> plus(const Vec3<double>& a, const Vec3<double>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

}  // namespace lockstep
