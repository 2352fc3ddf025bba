#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/numerics/slant.hpp"

namespace lockstep {

/// What the shape of a grid depends on. Lengths are in the system's units.
struct ListGeometry {
  int dimension;
  Vec3<double> box_length;
  double cutoff;
  double length_unit;
  Vec3<double> occupied;  ///< from the first atom to the last
  Vec3<double> slope = {};
  Vec3<int> images = {};  ///< as in ForceTables
};

/// Cells for finding neighbours. Atoms are sorted by cell, with x running fastest. The cells are short in x, so the
/// candidates in one row of cells are a single run of slots, hardly longer than the chord of the search sphere.
///
/// A large, nearly empty box is folded onto a smaller grid, so that the number of cells follows that of the atoms:
/// first down to the span that they occupy, and then further. Atoms of other folds are candidates too, and fail the
/// test of distance.
///
/// The lists are certain to hold until an atom has gone half the skin, but that is the fastest of very many, and it
/// seldom runs straight at another. So a back end may instead look around each such *runner*, and keep the lists until
/// two atoms that are not in them really touch. They then last about 1.6 times as long.
///
/// A grid measures in the box that it was made for. When the box changes, the cutoff covers more of that one, which
/// leaves less of the skin.
///
/// Everything here works on anchors (see Space), in float32 with margins. It never affects a result.
struct CellGrid {
  Vec3<int> cells;
  Vec3<std::uint32_t> folds;
  Vec3<int> reach;      ///< rows to each side, in y and z
  Vec3<float> width;    ///< of a cell, in length units
  Vec3<float> spacing;  ///< of anchors, in length units
  float folded_x_per_length;
  float radius_squared;  ///< pairs nearer than this go into the lists; 0 if there are none
  float touch;           ///< the cutoff, with a margin
  float runner_squared;  ///< half the skin

  bool has_tilt;
  Vec3<float> slope;
  Vec3<float> upright_reach;  ///< of the radius, along each axis

  struct Limits {
    float cutoff;  ///< with a margin
    float radius;  ///< without
    float most_touch;
    Vec3<float> lengths;
    Vec3<float> least_widths;  ///< below which the wide path would need more images
  };
  Limits limits;

  /// Follows the box to these periods, in length units, and slopes. Returns false if it is time for a new grid.
  LOCKSTEP_INLINE bool follow(const Vec3<float>& lengths, const Vec3<float>& slopes) {
    if (radius_squared == 0) return true;
    bool holds = true;
    const float across = slopes[kXy] * slopes[kYz] - slopes[kXz];
    const Vec3<float> widening{1 + slopes[kXy] * slopes[kXy] + across * across, 1 + slopes[kYz] * slopes[kYz], 1};
    Vec3<float> shrinking;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      shrinking[axis] = spacing[axis] > 0 ? limits.lengths[axis] / lengths[axis] : 1;
      const float least = limits.least_widths[axis];
      holds = holds && shrinking[axis] > 0.97F && least * least * widening[axis] <= lengths[axis] * lengths[axis];
    }
    touch = limits.cutoff * magnification(shrinking, slopes);
    const float margin = limits.radius > touch ? limits.radius - touch : 0;
    runner_squared = margin * margin / 4;
    return holds && touch <= limits.most_touch;
  }

  /// At least the factor by which a distance can be longer in the grid's own box, by Gershgorin's bound.
  LOCKSTEP_INLINE float magnification(const Vec3<float>& shrinking, const Vec3<float>& slopes) const {
    const float across = slopes[kXy] * slopes[kYz] - slopes[kXz];
    const Vec3<float> y = lean(slope, Vec3<float>{-slopes[kXy] * shrinking[0], shrinking[1], 0});
    const Vec3<float> z = lean(slope, Vec3<float>{across * shrinking[0], -slopes[kYz] * shrinking[1], shrinking[2]});
    const float xy = math::abs(shrinking[0] * y[0]);
    const float xz = math::abs(shrinking[0] * z[0]);
    const float yz = math::abs(y[0] * z[0] + y[1] * z[1]);
    const float rows[] = {shrinking[0] * shrinking[0] + xy + xz, math::norm_squared(y) + xy + yz,
                          math::norm_squared(z) + xz + yz};
    const float most = rows[0] > rows[1] ? rows[0] : rows[1];
    return math::rough_sqrt(most > rows[2] ? most : rows[2]);
  }

  LOCKSTEP_INLINE bool is_tilted() const { return !kIsBoxPlain && has_tilt; }

  /// `rows_per_radius` is the reach in y and z, 1 or 2. The skin is in the system's units.
  static CellGrid make(const ListGeometry& geometry, std::size_t atoms, double skin, int rows_per_radius);

  /// No grid for this many atoms has more cells.
  static std::size_t most_cells(std::size_t atoms) { return 6 * atoms + 4096; }

  LOCKSTEP_INLINE std::uint32_t cell_count() const {
    return static_cast<std::uint32_t>(cells[0]) * cells[1] * cells[2];
  }
  LOCKSTEP_INLINE int row_count() const { return (2 * reach[1] + 1) * (2 * reach[2] + 1); }

  template <class Words>
  LOCKSTEP_INLINE Words cell_at(int axis, Words folded_anchor) const {
    return math::multiply_high(folded_anchor, static_cast<std::uint32_t>(cells[axis]));
  }

  template <class Words>
  LOCKSTEP_INLINE Words cell_of(const Vec3<Words>& anchor) const {
    Words cell{};
    LOCKSTEP_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      cell = cell * static_cast<std::uint32_t>(cells[axis]) + cell_at(axis, anchor[axis] * folds[axis]);
    }
    return cell;
  }

  /// The square of the distance, less `limit`.
  template <class Anchors>
  LOCKSTEP_INLINE LanesOf<float, Anchors> excess(const Vec3<Anchors>& a, const Vec3<Anchors>& b, float limit) const {
    using Floats = LanesOf<float, Anchors>;
    Vec3<Floats> separation;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      separation[axis] = math::to_real(math::bit_cast<SignedOf<Anchors>>(a[axis] - b[axis])) * spacing[axis];
    if (kAlwaysLeans || is_tilted()) separation = lean(slope, separation);
    auto sum = math::splat<Floats>(-limit);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) sum = math::fma(separation[axis], separation[axis], sum);
    return sum;
  }

  /// Negative for atoms that belong in each other's list.
  template <class Anchors>
  LOCKSTEP_INLINE auto excess(const Vec3<Anchors>& a, const Vec3<Anchors>& b) const {
    return excess(a, b, radius_squared);
  }

  template <class Anchors>
  LOCKSTEP_INLINE auto is_runner(const Vec3<Anchors>& now, const Vec3<Anchors>& anchor) const {
    return excess(now, anchor, runner_squared) > 0.0F;
  }

  /// After a whole skin, an atom can no longer be found from where it is now.
  LOCKSTEP_INLINE bool is_lost(const Vec3<std::uint32_t>& now, const Vec3<std::uint32_t>& anchor) const {
    return excess(now, anchor, 4 * runner_squared) > 0.0F;
  }

  /// The cells of one row that can hold neighbours: from `first` up to `end`, and from `row` up to `wrapped_end`.
  template <class Words>
  struct Chord {
    Words row;
    Words first;
    Words end;
    Words wrapped_end;
  };

  /// The chord of the row that is dy and dz rows from an anchor's own.
  template <class Words>
  LOCKSTEP_INLINE Chord<Words> chord(const Vec3<Words>& anchor, int dy, int dz) const {
    using Floats = LanesOf<float, Words>;
    using Ints = SignedOf<Words>;
    Floats left = math::splat<Floats>(radius_squared * 1.0001F);
    Words row{};
    Vec3<Floats> centre{};
    LOCKSTEP_UNROLL
    for (int axis = 2; axis > 0; --axis) {
      const int offset = axis == 1 ? dy : dz;
      const Words folded = anchor[axis] * folds[axis];
      const Floats within =
          math::to_real(math::bit_cast<Ints>(folded * static_cast<std::uint32_t>(cells[axis]) >> 1)) * 0x1p-31F;
      const Floats rows_between =
          offset > 0 ? static_cast<float>(offset) - within : within - static_cast<float>(offset + 1);
      const Floats gap = rows_between * (offset == 0 ? 0.0F : width[axis]);
      left = math::fma(-gap, gap, left);
      centre[axis] = (static_cast<float>(offset) + 0.5F - within) * (reach[axis] == 0 ? 0.0F : width[axis]);
      Ints cell = math::bit_cast<Ints>(cell_at(axis, folded)) + offset;
      cell = cell < 0 ? cell + cells[axis] : cell;
      cell = cell >= cells[axis] ? cell - cells[axis] : cell;
      row = (row + math::bit_cast<Words>(cell)) * static_cast<std::uint32_t>(cells[axis - 1]);
    }
    auto misses = left <= 0.0F;
    Floats to = math::rough_sqrt(misses ? Floats{} : left);
    Floats from = -to;
    if (is_tilted()) {
      slant_chord(centre, from, to);
      misses = to < from;
      to = misses ? from : to;
    }
    const auto cell_by = [&](Floats offset) LOCKSTEP_LAMBDA {
      return cell_at(0,
                     anchor[0] * folds[0] + math::bit_cast<Words>(math::convert<Ints>(offset * folded_x_per_length)));
    };
    const Words low = cell_by(from);
    const Words high = cell_by(to);
    const auto wraps = high < low;
    const Words first = row + low;
    const Words end = wraps ? row + static_cast<std::uint32_t>(cells[0]) : row + high + 1;
    return {row, first, misses ? first : end, wraps ? row + high + 1 : row};
  }

  /// The upright offsets in x between which neighbours can lie, in a row whose middle is at this upright offset.
  template <class Floats>
  LOCKSTEP_INLINE void slant_chord(const Vec3<Floats>& centre, Floats& from, Floats& to) const {
    const auto half_of = [&](int axis)
                             LOCKSTEP_LAMBDA { return reach[axis] == 0 ? upright_reach[axis] : width[axis] / 2; };
    const Vec3<float> steepness{math::abs(slope[0]), math::abs(slope[1]), math::abs(slope[2])};
    const Vec3<float> half = lean(steepness, Vec3<float>{0, half_of(1), half_of(2)});
    const Vec3<Floats> middle = lean(slope, centre);
    Floats left = math::splat<Floats>(radius_squared * 1.0001F);
    LOCKSTEP_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      const Floats gap = math::abs(middle[axis]) - half[axis];
      left = gap > 0.0F ? math::fma(-gap, gap, left) : left;
    }
    const Floats span = math::rough_sqrt(left > 0.0F ? left : Floats{}) + half[0];
    const Floats most = math::splat<Floats>(upright_reach[0]);
    const auto held = [&](Floats x) LOCKSTEP_LAMBDA { return x > most ? most : (x < -most ? -most : x); };
    from = left > 0.0F ? held(-middle[0] - span) : most;
    to = left > 0.0F ? held(span - middle[0]) : -most;
  }

  /// The chord of a row from 0 to row_count(). The one in the middle is the anchor's own.
  template <class Words>
  LOCKSTEP_INLINE Chord<Words> chord(const Vec3<Words>& anchor, int row) const {
    const int layer = row * (reach[1] == 0 ? 256 : reach[1] == 1 ? 86 : 52) >> 8;  // row / (2 reach + 1)
    return chord(anchor, row - layer * (2 * reach[1] + 1) - reach[1], layer - reach[2]);
  }

  /// Calls visit(first, end) for the runs of slots in one row around a place. `cell_start` gives each cell's first
  /// slot.
  template <class Visit>
  LOCKSTEP_INLINE void for_each_run(const std::uint32_t* cell_start, const Vec3<std::uint32_t>& place, int row,
                                    Visit visit) const {
    for (auto part = chord(place, row); part.first != part.end;
         part = {part.row, part.row, part.wrapped_end, part.row}) {
      visit(cell_start[part.first], cell_start[part.end]);
    }
  }

  /// Calls visit(other) once for each slot whose `anchor(other)` is within the radius of this one's.
  template <class AnchorOf, class Visit>
  LOCKSTEP_INLINE void for_each_near(const std::uint32_t* cell_start, AnchorOf anchor, std::uint32_t slot,
                                     Visit visit) const {
    const Vec3<std::uint32_t> here = anchor(slot);
    for (int row = 0; row < row_count(); ++row) {
      for_each_run(cell_start, here, row, [&](std::uint32_t first, std::uint32_t end) LOCKSTEP_LAMBDA {
        for (std::uint32_t other = first; other < end; ++other) {
          if (excess(here, anchor(other)) < 0) visit(other);
        }
      });
    }
  }
};

/// An atom that has gone more than half the skin. Of two that touch and are not listed, the faster is one.
class Runner {
 public:
  LOCKSTEP_INLINE Runner(const CellGrid& grid, const Vec3<std::uint32_t>& anchor, const Vec3<std::uint32_t>& now)
      : grid_(grid), anchor_(anchor), now_(now) {
    const float reach = grid.touch + math::rough_sqrt(grid.excess(now, anchor, 0));
    reach_squared_ = reach * reach;
  }

  LOCKSTEP_INLINE const Vec3<std::uint32_t>& place() const { return now_; }

  /// Whether an atom with this anchor is not in the runner's list, and could touch it without having gone further.
  template <class Anchors>
  LOCKSTEP_INLINE auto suspects(const Vec3<Anchors>& other) const {
    const auto spread = [](const Vec3<std::uint32_t>& v) LOCKSTEP_LAMBDA {
      return Vec3<Anchors>{math::splat<Anchors>(v[0]), math::splat<Anchors>(v[1]), math::splat<Anchors>(v[2])};
    };
    return grid_.excess(spread(now_), other, reach_squared_) < 0.0F && grid_.excess(spread(anchor_), other) >= 0.0F;
  }

  LOCKSTEP_INLINE bool touches(const Vec3<std::uint32_t>& other_now) const {
    return grid_.excess(now_, other_now, grid_.touch * grid_.touch) < 0;
  }

 private:
  const CellGrid& grid_;
  Vec3<std::uint32_t> anchor_;
  Vec3<std::uint32_t> now_;
  float reach_squared_;
};

}  // namespace lockstep
