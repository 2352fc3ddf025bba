#pragma once

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// The box as kernels see it, with the fixed-point grid on which pairs are measured.
///
/// A position's *fraction* is its place along an axis in units of 2^-64 box lengths. Pair kernels read its
/// *coordinate*: the whole fraction for double, and a 32-bit window of it for float. Lists read its *anchor*, the top
/// 32 bits. Differences wrap, which gives the nearest image and exact antisymmetry.
///
/// Separations come out in the length unit, a power of two.
template <class Real>
struct Space {
  Vec3<double> lo;  ///< on an open axis, a fixed face or the edge of the frame (see frame.hpp)
  Vec3<double> hi;
  Vec3<double> length;       ///< of the box
  Vec3<double> half_length;  ///< infinite on an open axis
  Vec3<bool> is_open;
  Vec3<double> origin;      ///< of the grid
  Vec3<double> grid_scale;  ///< from a position to the grid; 0 for z in two dimensions
  Vec3<int> window_shift;   ///< the fraction's bits below the coordinate
  Vec3<Real> spacing;       ///< of coordinates, in the length unit
  Real inverse_length_unit;

  template <class Doubles>
  LOCKSTEP_INLINE BitsOf<Doubles> fraction(int axis, Doubles position) const {
    using Bits = BitsOf<Doubles>;
    const auto magic = math::splat<Doubles>(math::kRoundingMagic<double>);
    const auto scale = math::splat<Doubles>(grid_scale[axis]);
    const Doubles offset = position - origin[axis];
    const Doubles rounded = math::fma(offset, scale, magic);
    if constexpr (sizeof(Real) == 4) {
      return math::bit_cast<Bits>(rounded) << window_shift[axis];
    } else {
      const Doubles rest = math::fma(offset, scale, magic - rounded);
      const Doubles low = math::fma(rest, math::splat<Doubles>(0x1p32), magic);
      return (math::bit_cast<Bits>(rounded) << 32) + (math::bit_cast<Bits>(low) - math::bit_cast<Bits>(magic));
    }
  }

  template <class Doubles>
  LOCKSTEP_INLINE Vec3<BitsOf<Doubles>> fractions(const Vec3<Doubles>& position) const {
    return {fraction(0, position[0]), fraction(1, position[1]), fraction(2, position[2])};
  }

  template <class Fractions>
  LOCKSTEP_INLINE LanesOf<BitsOf<Real>, Fractions> coordinate(int axis, Fractions fraction) const {
    return math::convert<LanesOf<BitsOf<Real>, Fractions>>(fraction >> window_shift[axis]);
  }

  template <class Fractions>
  static LOCKSTEP_INLINE Vec3<LanesOf<std::uint32_t, Fractions>> anchors(const Vec3<Fractions>& fraction) {
    using Anchors = LanesOf<std::uint32_t, Fractions>;
    return {math::convert<Anchors>(fraction[0] >> 32), math::convert<Anchors>(fraction[1] >> 32),
            math::convert<Anchors>(fraction[2] >> 32)};
  }

  /// The separation for a difference of coordinates. The atoms must be less than half a window apart.
  template <class Coordinates>
  LOCKSTEP_INLINE LanesOf<Real, Coordinates> pair_separation(int axis, Coordinates difference) const {
    return math::to_real(math::bit_cast<SignedOf<Coordinates>>(difference)) * spacing[axis];
  }

  /// The same from two fractions, at any distance. At exactly half a box it takes the image inside the box.
  LOCKSTEP_INLINE Real far_pair_separation(int axis, std::uint64_t a, std::uint64_t b) const {
    const auto steps = static_cast<Real>(static_cast<std::int64_t>(a - b) >> window_shift[axis]);
    if (a - b != std::uint64_t{1} << 63) return steps * spacing[axis];
    const std::uint64_t face = fraction(axis, lo[axis]);
    return (a - face > b - face ? -steps : steps) * spacing[axis];
  }

  /// One period of the grid.
  LOCKSTEP_INLINE Real period(int axis) const {
    return static_cast<Real>(std::uint64_t{1} << (63 - window_shift[axis])) * 2 * spacing[axis];
  }

  /// Bonds can be half a box long, so they are measured on the positions themselves.
  template <class Doubles>
  LOCKSTEP_INLINE LanesOf<Real, Doubles> bond_separation(int axis, Doubles a, Doubles b) const {
    const Doubles direct = a - b;
    const Doubles period = direct > 0.0 ? math::splat<Doubles>(length[axis]) : math::splat<Doubles>(-length[axis]);
    const Doubles nearest = math::abs(direct) > half_length[axis] ? direct - period : direct;
    return math::convert<LanesOf<Real, Doubles>>(nearest) * inverse_length_unit;
  }

  template <class Doubles>
  LOCKSTEP_INLINE auto is_outside(int axis, Doubles position) const {
    return position < lo[axis] || position >= hi[axis];
  }

  /// Brings back a position that is less than a box length outside. Returns the change of its image count.
  LOCKSTEP_INLINE int wrap(int axis, double& position) const {
    if (is_open[axis]) return 0;
    int periods = 0;
    if (position < lo[axis]) {
      position += length[axis];
      --periods;
    }
    if (position >= hi[axis]) {
      position -= length[axis];
      ++periods;
    }
    if (position < lo[axis]) position = lo[axis];
    return periods;
  }

  /// Such an atom is lost, or needs a wider frame.
  LOCKSTEP_INLINE bool has_left(int axis, double position) const { return is_open[axis] && is_outside(axis, position); }

  /// A step of half a box, or to nowhere, means that the run has blown up.
  template <class Doubles>
  LOCKSTEP_INLINE auto is_jump(int axis, Doubles from, Doubles to) const {
    return !(math::abs(to - from) < half_length[axis]);
  }
};

}  // namespace lockstep
