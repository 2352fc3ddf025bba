#pragma once

// The geometry of a tilted box. Its edges are (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz). Sliding each layer back by its
// share of the tilts gives every point an *upright* place, in the orthogonal box between the same bounds.

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// The GPU's lean kernels are for orthogonal boxes that stand still.
#if defined(__CUDA_ARCH__) && defined(LOCKSTEP_PLAIN_BOX)
inline constexpr bool kIsBoxPlain = true;
#else
inline constexpr bool kIsBoxPlain = false;
#endif

/// In a GPU's loops, a branch for the tilts costs more than slopes of zero do.
#if defined(__CUDA_ARCH__)
inline constexpr bool kAlwaysLeans = !kIsBoxPlain;
#else
inline constexpr bool kAlwaysLeans = false;
#endif

/// Indices into a vector of tilts.
enum Tilt : int { kXy = 0, kXz = 1, kYz = 2 };  // NOLINT(performance-enum-size): used in index arithmetic

/// An upright separation as a true one.
template <class T, class Real>
LOCKSTEP_INLINE Vec3<T> lean(const Vec3<Real>& slope, const Vec3<T>& upright) {
  const T x = math::fma(math::splat<T>(slope[kXy]), upright[1], upright[0]);
  return {math::fma(math::splat<T>(slope[kXz]), upright[2], x),
          math::fma(math::splat<T>(slope[kYz]), upright[2], upright[1]), upright[2]};
}

/// Nine numbers, so that a plan can keep them in cells.
struct BoxShape {
  Vec3<double> lo{};
  Vec3<double> hi{};
  Vec3<double> tilt{};

  LOCKSTEP_INLINE double length(int axis) const { return hi[axis] - lo[axis]; }
  LOCKSTEP_INLINE bool is_tilted() const { return tilt[kXy] != 0 || tilt[kXz] != 0 || tilt[kYz] != 0; }

  LOCKSTEP_INLINE void stretch(int axis, double fixed_point, double growth) {
    lo[axis] = fixed_point + (lo[axis] - fixed_point) * growth;
    hi[axis] = fixed_point + (hi[axis] - fixed_point) * growth;
  }

  /// Rounding may leave the upright place of a wrapped atom this far outside a tilted box.
  LOCKSTEP_INLINE double slack() const {
    double size = 0;
    for (int axis = 0; axis < 3; ++axis) size += math::abs(lo[axis]) + math::abs(hi[axis]) + math::abs(tilt[axis]);
    return 0x1p-44 * size;
  }
};

struct Slant {
  Vec3<double> tilt;
  Vec3<double> slope;  ///< each tilt over the length along which it grows
  double lo_y;
  double lo_z;

  static LOCKSTEP_INLINE double slope_of(const BoxShape& box, int tilt) {
    return box.tilt[tilt] == 0 ? 0 : box.tilt[tilt] / box.length(tilt == kXy ? 1 : 2);
  }

  static LOCKSTEP_INLINE Slant of(const BoxShape& box) {
    return {box.tilt, {slope_of(box, kXy), slope_of(box, kXz), slope_of(box, kYz)}, box.lo[1], box.lo[2]};
  }

  template <class D>
  LOCKSTEP_INLINE Vec3<D> upright(const Vec3<D>& position) const {
    const D height = position[2] - lo_z;
    const D y = math::fma(math::splat<D>(-slope[kYz]), height, position[1]);
    const D x = math::fma(math::splat<D>(-slope[kXz]), height, position[0]);
    return {math::fma(math::splat<D>(-slope[kXy]), y - lo_y, x), y, position[2]};
  }

  LOCKSTEP_INLINE Vec3<double> slanted(const Vec3<double>& place) const {
    const double height = place[2] - lo_z;
    return {place[0] + slope[kXy] * (place[1] - lo_y) + slope[kXz] * height, place[1] + slope[kYz] * height, place[2]};
  }

  /// The distance between the two faces of an axis, over its length.
  LOCKSTEP_INLINE double narrowing(int axis) const {
    const double across = slope[kXy] * slope[kYz] - slope[kXz];
    const double excess = axis == 0 ? slope[kXy] * slope[kXy] + across * across : slope[kYz] * slope[kYz];
    return axis == 2 ? 1 : 1 / math::sqrt(1 + excess);
  }

  /// Moves a point by `periods` edges of an axis that is `length` long.
  template <class D>
  LOCKSTEP_INLINE void shift(Vec3<D>& point, int axis, D periods, double length) const {
    point[axis] = math::fma(periods, math::splat<D>(length), point[axis]);
    if (axis > 0) point[0] = math::fma(periods, math::splat<D>(tilt[axis == 1 ? kXy : kXz]), point[0]);
    if (axis > 1) point[1] = math::fma(periods, math::splat<D>(tilt[kYz]), point[1]);
  }

  /// What these image counts add to a position.
  template <class D>
  LOCKSTEP_INLINE Vec3<D> unwrapping(const Vec3<D>& image, const Vec3<double>& length) const {
    return {image[0] * length[0] + (image[1] * tilt[kXy] + image[2] * tilt[kXz]),
            image[1] * length[1] + image[2] * tilt[kYz], image[2] * length[2]};
  }

  /// The image of a separation that is within half the box on each axis. `half_length` is infinite on an open one.
  template <class D>
  LOCKSTEP_INLINE Vec3<D> nearest(Vec3<D> d, const Vec3<double>& length, const Vec3<double>& half_length) const {
    const auto fold = [&](int axis, D upright) LOCKSTEP_LAMBDA {
      const D periods = upright > 0.0 ? math::splat<D>(-1) : math::splat<D>(1);
      shift(d, axis, math::abs(upright) > half_length[axis] ? periods : D{}, length[axis]);
    };
    const auto upright_y = [&]() LOCKSTEP_LAMBDA { return d[1] - slope[kYz] * d[2]; };
    fold(2, d[2]);
    fold(1, upright_y());
    fold(0, d[0] - (slope[kXy] * upright_y() + slope[kXz] * d[2]));
    return d;
  }
};

}  // namespace lockstep
