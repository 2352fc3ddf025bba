#pragma once

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"
#include "lockstep/numerics/slant.hpp"

namespace lockstep {

/// The box as kernels see it, with the fixed-point grid on which pairs are measured.
///
/// A position's *fraction* is its place along an axis in units of 2^-64 box lengths. Pair kernels read its
/// *coordinate*: the whole fraction for double, and a 32-bit window of it for float. Lists read its *anchor*, the top
/// 32 bits. Differences wrap, which gives the nearest image and exact antisymmetry.
///
/// In a tilted box the grid holds upright places (see slant.hpp), and so do the functions that take one axis.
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
  bool has_tilt;
  Vec3<Real> slope;
  Slant slant;

  LOCKSTEP_INLINE bool is_tilted() const { return !kIsBoxPlain && has_tilt; }

  template <class Doubles>
  LOCKSTEP_INLINE Vec3<Doubles> upright(const Vec3<Doubles>& position) const {
    if (is_tilted()) return slant.upright(position);
    return position;
  }

  /// An upright separation as a true one.
  template <class T>
  LOCKSTEP_INLINE Vec3<T> leaning(const Vec3<T>& separation) const {
    if (kAlwaysLeans || is_tilted()) return lean(slope, separation);
    return separation;
  }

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
    const Vec3<Doubles> place = upright(position);
    return {fraction(0, place[0]), fraction(1, place[1]), fraction(2, place[2])};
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

  template <class Coordinates>
  LOCKSTEP_INLINE Vec3<LanesOf<Real, Coordinates>> pair_separation(const Vec3<Coordinates>& difference) const {
    return leaning(Vec3<LanesOf<Real, Coordinates>>{
        pair_separation(0, difference[0]), pair_separation(1, difference[1]), pair_separation(2, difference[2])});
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
  LOCKSTEP_INLINE Vec3<LanesOf<Real, Doubles>> bond_separation(const Vec3<Doubles>& a, const Vec3<Doubles>& b) const {
    Vec3<Doubles> nearest{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    if (is_tilted()) {
      nearest = slant.nearest(nearest, length, half_length);
    } else {
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Doubles direct = nearest[axis];
        const Doubles period = direct > 0.0 ? math::splat<Doubles>(length[axis]) : math::splat<Doubles>(-length[axis]);
        nearest[axis] = math::abs(direct) > half_length[axis] ? direct - period : direct;
      }
    }
    const auto in_units = [&](int axis) LOCKSTEP_LAMBDA {
      return math::convert<LanesOf<Real, Doubles>>(nearest[axis]) * inverse_length_unit;
    };
    return {in_units(0), in_units(1), in_units(2)};
  }

  template <class Doubles>
  LOCKSTEP_INLINE auto is_outside(int axis, Doubles place) const {
    return place < lo[axis] || place >= hi[axis];
  }

  /// Brings back a position that is less than a box length outside, or with `is_far` any. Returns the changes of its
  /// image counts.
  LOCKSTEP_INLINE Vec3<int> wrap(Vec3<double>& position, bool is_far = false) const {
    Vec3<int> periods{};
    LOCKSTEP_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      if (is_open[axis]) continue;
      if (is_tilted() || is_far) periods[axis] = wrap_tilted(axis, position);
      if (!is_tilted()) periods[axis] += wrap(axis, position[axis]);
    }
    return periods;
  }

  /// Such an atom is lost, or needs a wider frame.
  LOCKSTEP_INLINE bool has_left(const Vec3<double>& position) const {
    const Vec3<double> place = upright(position);
    const auto along = [&](int axis) LOCKSTEP_LAMBDA { return is_open[axis] && is_outside(axis, place[axis]); };
    return along(0) || along(1) || along(2);
  }

  /// What image counts add to a position.
  template <class Doubles>
  LOCKSTEP_INLINE Vec3<Doubles> unwrapping(const Vec3<Doubles>& image) const {
    if (is_tilted()) return slant.unwrapping(image, length);
    return {image[0] * length[0], image[1] * length[1], image[2] * length[2]};
  }

  /// A step of half a box, or to nowhere, means that the run has blown up.
  template <class Doubles>
  LOCKSTEP_INLINE auto is_jump(int axis, Doubles from, Doubles to) const {
    return !(math::abs(to - from) < half_length[axis]);
  }

 private:
  LOCKSTEP_INLINE int wrap(int axis, double& position) const {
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

  /// The faces stand off by the box's slack, so an atom that has been brought back stays.
  LOCKSTEP_INLINE int wrap_tilted(int axis, Vec3<double>& position) const {
    const double place = slant.upright(position)[axis];
    const double periods = ::rint((place - 0.5 * (lo[axis] + hi[axis])) / length[axis]);
    if (!is_outside(axis, place) || !(math::abs(periods) < 1e9)) return 0;
    slant.shift(position, axis, -periods, length[axis]);
    return static_cast<int>(periods);
  }
};

}  // namespace lockstep
