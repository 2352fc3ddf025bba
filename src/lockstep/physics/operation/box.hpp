#pragma once

// A box that changes during a run lives in a plan's cells. Rules change it there, and the back ends follow.

#include "lockstep/numerics/slant.hpp"
#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep {

/// A matrix with nothing below its diagonal, as the edges of a box are.
struct Triangular {
  Vec3<double> diagonal;
  Vec3<double> upper;  ///< by Tilt

  static LOCKSTEP_INLINE Triangular edges(const BoxShape& box) {
    return {{box.length(0), box.length(1), box.length(2)}, box.tilt};
  }

  template <class D>
  LOCKSTEP_INLINE Vec3<D> times(const Vec3<D>& v) const {
    const auto plus = [](double factor, D value, D rest)
                          LOCKSTEP_LAMBDA { return math::fma(math::splat<D>(factor), value, rest); };
    return {plus(diagonal[0], v[0], plus(upper[kXy], v[1], v[2] * upper[kXz])),
            plus(diagonal[1], v[1], v[2] * upper[kYz]), v[2] * diagonal[2]};
  }

  LOCKSTEP_INLINE Triangular times(const Triangular& other) const {
    const Vec3<double> third = times(Vec3<double>{other.upper[kXz], other.upper[kYz], other.diagonal[2]});
    return {{diagonal[0] * other.diagonal[0], diagonal[1] * other.diagonal[1], third[2]},
            {diagonal[0] * other.upper[kXy] + upper[kXy] * other.diagonal[1], third[0], third[1]}};
  }

  /// Adds to the edge that has a tilt some of the edge along which that points.
  LOCKSTEP_INLINE void add_edge(int tilt, double periods) {
    if (tilt == kYz) upper[kXz] += periods * upper[kXy];
    upper[tilt] += periods * diagonal[tilt == kYz ? 1 : 0];
  }

  /// This times the inverse of the other. It is exactly 1 or 0 in the rows where they are equal.
  LOCKSTEP_INLINE Triangular over(const Triangular& other) const {
    const Vec3<double> d{diagonal[0] / other.diagonal[0], diagonal[1] / other.diagonal[1],
                         diagonal[2] / other.diagonal[2]};
    const double xy = (upper[kXy] - d[0] * other.upper[kXy]) / other.diagonal[1];
    return {d,
            {xy, (upper[kXz] - d[0] * other.upper[kXz] - xy * other.upper[kYz]) / other.diagonal[2],
             (upper[kYz] - d[1] * other.upper[kYz]) / other.diagonal[2]}};
  }
};

/// matrix x + offset
struct AffineMap {
  Triangular matrix;
  Vec3<double> offset;

  /// The one that takes the point `from` to `to`.
  static LOCKSTEP_INLINE AffineMap through(const Triangular& matrix, const Vec3<double>& from, const Vec3<double>& to) {
    const Vec3<double> image = matrix.times(from);
    return {matrix, {to[0] - image[0], to[1] - image[1], to[2] - image[2]}};
  }

  /// The one that takes a box to another.
  static LOCKSTEP_INLINE AffineMap between(const BoxShape& from, const BoxShape& to) {
    return through(Triangular::edges(to).over(Triangular::edges(from)), from.lo, to.lo);
  }

  template <class D>
  LOCKSTEP_INLINE Vec3<D> operator()(const Vec3<D>& x) const {
    const Vec3<D> image = matrix.times(x);
    return {image[0] + offset[0], image[1] + offset[1], image[2] + offset[2]};
  }
};

struct MovingBox {
  BoxShape shape;

  /// By Tilt: how many of one edge have been added to another in this step, in the order yz, xy, xz.
  Vec3<double> flips;

  AffineMap flow;  ///< the velocity of the deformation at a position

  LOCKSTEP_INLINE bool has_flipped() const { return flips[kXy] != 0 || flips[kXz] != 0 || flips[kYz] != 0; }
};

/// A struct of doubles that lies in cells.
template <class T>
LOCKSTEP_INLINE T& in_cells(double* cells, Cell first) {
  return *reinterpret_cast<T*>(cells + first);
}

template <class T>
LOCKSTEP_INLINE const T& in_cells(const double* cells, Cell first) {
  return *reinterpret_cast<const T*>(cells + first);
}

template <class T>
inline constexpr int kCellsOf = sizeof(T) / sizeof(double);  // NOLINT(bugprone-sizeof-expression)

}  // namespace lockstep
