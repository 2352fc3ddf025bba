#pragma once

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// One term of a region, in postfix order: a solid, or a combination of the two terms before it.
struct Shape {
  enum class Kind : std::uint8_t { block, sphere, cylinder, plane, prism, either, both };

  Kind kind = Kind::block;
  bool is_outside = false;  ///< stands for all that is not in the solid or the combination
  std::uint8_t axis = 0;    ///< of a cylinder
  Vec3<double> lo{};        ///< a block's corner, or a prism's were it upright; a cylinder's end, on its axis
  Vec3<double> hi{};
  Vec3<double> centre{};  ///< of a sphere or a cylinder; a point of a plane
  Vec3<double> normal{};  ///< of a plane: of unit length, pointing inside; of a prism: the tilts xy, xz and yz
  double radius = 0;

  bool operator==(const Shape&) const = default;

  /// From the centre of a sphere, or from the axis of a cylinder.
  template <class D>
  LOCKSTEP_INLINE Vec3<D> radial(const Vec3<D>& position) const {
    Vec3<D> offset;
    LOCKSTEP_UNROLL
    for (int k = 0; k < 3; ++k) offset[k] = kind == Kind::cylinder && k == axis ? D{} : position[k] - centre[k];
    return offset;
  }

  template <class D>
  LOCKSTEP_INLINE D height_over_plane(const Vec3<D>& position) const {
    return (position[0] - centre[0]) * normal[0] + (position[1] - centre[1]) * normal[1] +
           (position[2] - centre[2]) * normal[2];
  }

  /// How a prism's fraction along one edge grows with the position.
  LOCKSTEP_INLINE Vec3<double> gradient_of_fraction(int edge) const {
    const double x = hi[0] - lo[0];
    const double y = hi[1] - lo[1];
    const double z = hi[2] - lo[2];
    if (edge == 0) return {1 / x, -normal[0] / (x * y), (normal[0] * normal[2] - normal[1] * y) / (x * y * z)};
    if (edge == 1) return {0, 1 / y, -normal[2] / (y * z)};
    return {0, 0, 1 / z};
  }

  /// 1 in a solid and on its surface, else 0.
  template <class D>
  LOCKSTEP_INLINE BitsOf<D> holds(const Vec3<D>& position) const {
    using Bits = BitsOf<D>;
    Bits inside = math::splat<Bits>(1);
    if (kind == Kind::plane) return height_over_plane(position) >= 0.0 ? inside : Bits{};
    if (kind == Kind::prism) {
      LOCKSTEP_UNROLL
      for (int edge = 0; edge < 3; ++edge) {
        const Vec3<double> slope = gradient_of_fraction(edge);
        const D fraction =
            (position[0] - lo[0]) * slope[0] + (position[1] - lo[1]) * slope[1] + (position[2] - lo[2]) * slope[2];
        inside = fraction >= 0.0 && fraction <= 1.0 ? inside : Bits{};
      }
      return inside;
    }
    if (kind != Kind::block) {
      // Unfused and with the root, so that lattice points on the surface fall as they do in LAMMPS.
      const Vec3<D> r = radial(position);
      inside = math::sqrt(r[0] * r[0] + r[1] * r[1] + r[2] * r[2]) <= radius ? inside : Bits{};
    }
    LOCKSTEP_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (kind == Kind::block || (kind == Kind::cylinder && k == axis))
        inside = position[k] >= lo[k] && position[k] <= hi[k] ? inside : Bits{};
    }
    return inside;
  }
};

/// The terms of a region may nest this deep.
inline constexpr int kDeepestRegion = 64;

/// Whether each lane's position is in the region of `count` terms.
template <class D>
LOCKSTEP_INLINE auto region_holds(const Shape* shapes, int count, const Vec3<D>& position) {
  BitsOf<D> stack{};
  for (const Shape* shape = shapes; shape != shapes + count; ++shape) {
    if (shape->kind == Shape::Kind::either) {
      stack = (stack >> 1) | (stack & 1);
    } else if (shape->kind == Shape::Kind::both) {
      stack = (stack >> 1) & (stack | ~std::uint64_t{1});
    } else {
      stack = stack << 1 | shape->holds(position);
    }
    stack ^= static_cast<std::uint64_t>(shape->is_outside);
  }
  return (stack & 1) != 0;
}

}  // namespace lockstep
