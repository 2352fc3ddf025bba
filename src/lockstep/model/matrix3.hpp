#pragma once

#include <array>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

/// Three rows.
using Matrix3 = std::array<Vec3<double>, 3>;

inline constexpr Matrix3 kIdentity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

inline double dot(const Vec3<double>& a, const Vec3<double>& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vec3<double> cross(const Vec3<double>& a, const Vec3<double>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Vec3<double> scaled(const Vec3<double>& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}

inline Vec3<double> times(const Matrix3& m, const Vec3<double>& a) {
  return {dot(m[0], a), dot(m[1], a), dot(m[2], a)};
}

inline Matrix3 transposed(const Matrix3& m) {
  return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

inline double determinant(const Matrix3& m) { return dot(m[0], cross(m[1], m[2])); }

inline Matrix3 inverse(const Matrix3& m) {
  const double factor = 1 / determinant(m);
  return transposed(
      {scaled(cross(m[1], m[2]), factor), scaled(cross(m[2], m[0]), factor), scaled(cross(m[0], m[1]), factor)});
}

}  // namespace lockstep
