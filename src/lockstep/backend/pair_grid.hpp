#pragma once

// The cells in which measurements look for pairs. The host and a GPU share this arithmetic, so they find the same.

#include <cmath>
#include <cstdint>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/numerics/inline.hpp"

namespace lockstep {

/// An atom in an array that is sorted by cell.
struct alignas(16) Member {
  Vec3<double> position;
  std::uint32_t index;
  std::int32_t type;  ///< from 0
};

/// Cells that follow each other in one periodic image.
struct CellRow {
  std::uint32_t first;
  std::uint32_t end;
  Vec3<double> shift;
};

/// For a position that has been moved back by the shift of the other's row.
LOCKSTEP_INLINE double distance_squared_between(const Vec3<double>& a, const Vec3<double>& b) {
  const double dx = a[0] - b[0];
  const double dy = a[1] - b[1];
  const double dz = a[2] - b[2];
  return dx * dx + dy * dy + dz * dz;
}

LOCKSTEP_INLINE Vec3<double> moved_back(const Vec3<double>& position, const Vec3<double>& shift) {
  return {position[0] - shift[0], position[1] - shift[1], position[2] - shift[2]};
}

struct PairGrid {
  using Cell = Vec3<int>;

  /// With about two cells to the cutoff, and no more than two for each atom.
  static PairGrid make(const Box& box, std::size_t atoms, double cutoff);

  int dimension;
  Vec3<double> lo;
  Vec3<double> length;
  Vec3<double> tilt;  ///< xy, xz, yz; the cells lean with the box
  bool is_tilted;
  Vec3<bool> is_periodic;
  Cell counts;
  Cell reach;       ///< in cells
  Cell far_images;  ///< how many periods beyond the first a pair within the cutoff can be apart, in a tilted box
  double cutoff_squared;

  LOCKSTEP_INLINE std::uint32_t index_of(const Cell& cell) const {
    return (static_cast<std::uint32_t>(cell[2]) * counts[1] + cell[1]) * counts[0] + cell[0];
  }
  LOCKSTEP_INLINE std::uint32_t cell_count() const { return index_of({0, 0, counts[2]}); }

  LOCKSTEP_INLINE Vec3<double> shift_of(const Vec3<double>& periods) const {
    return {periods[0] * length[0] + periods[1] * tilt[0] + periods[2] * tilt[1],
            periods[1] * length[1] + periods[2] * tilt[2], periods[2] * length[2]};
  }

  LOCKSTEP_INLINE Vec3<double> fractions_of(const Vec3<double>& position) const {
    const double z = (position[2] - lo[2]) / length[2];
    const double y = (position[1] - lo[1] - z * tilt[2]) / length[1];
    return {(position[0] - lo[0] - z * tilt[1] - y * tilt[0]) / length[0], y, z};
  }

  /// The image that lies in the box. One that does already keeps its bits.
  LOCKSTEP_INLINE Vec3<double> wrapped(const Vec3<double>& position) const {
    constexpr double kRounding = 1e-12;  // well within the margin of the cells
    Vec3<double> periods = fractions_of(position);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_inside = periods[axis] >= -kRounding && periods[axis] <= 1 + kRounding;
      periods[axis] = is_periodic[axis] && !is_inside ? ::floor(periods[axis]) : 0;
    }
    return moved_back(position, shift_of(periods));
  }

  /// The position must be wrapped.
  LOCKSTEP_INLINE Cell cell_of(const Vec3<double>& position) const {
    const Vec3<double> fractions = fractions_of(position);
    Cell cell{};
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double place = axis < dimension ? fractions[axis] * counts[axis] : 0;
      cell[axis] = place >= counts[axis] ? counts[axis] - 1 : (place > 0 ? static_cast<int>(place) : 0);
    }
    return cell;
  }

  /// Of wrapped positions. In a tilted box, one beyond the cutoff may come out too long.
  LOCKSTEP_INLINE double nearest_distance_squared(const Vec3<double>& a, const Vec3<double>& b) const {
    if (is_tilted) return shortest_squared(moved_back(a, b));
    double sum = 0;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double direct = a[axis] > b[axis] ? a[axis] - b[axis] : b[axis] - a[axis];
      const double nearest = is_periodic[axis] && direct > 0.5 * length[axis] ? length[axis] - direct : direct;
      sum += axis < dimension ? nearest * nearest : 0;
    }
    return sum;
  }

  /// Whether a distance between images of the two is that of the nearest, which alone is bonded.
  LOCKSTEP_INLINE bool is_nearest(const Vec3<double>& a, const Vec3<double>& b, double distance_squared) const {
    return distance_squared <= nearest_distance_squared(a, b) * (1 + 1e-9);
  }

  /// Visits the half of the cells around that comes after this one, in every image. The first row begins with the
  /// cell itself.
  template <class Visit>
  LOCKSTEP_INLINE void for_each_later_row(const Cell& cell, Visit visit) const {
    for (int z = 0; z <= reach[2]; ++z) {
      for (int y = z == 0 ? 0 : -reach[1]; y <= reach[1]; ++y) {
        const int first_x = y == 0 && z == 0 ? cell[0] : cell[0] - reach[0];
        split_row({first_x, cell[1] + y, cell[2] + z}, cell[0] + reach[0], visit);
      }
    }
  }

  /// Visits all of the cells around, each in one image only.
  template <class Visit>
  LOCKSTEP_INLINE void for_each_near_row(const Cell& cell, Visit visit) const {
    Cell first{};
    Cell last{};
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool takes_all = 2 * reach[axis] + 1 >= counts[axis];
      first[axis] = takes_all ? 0 : cell[axis] - reach[axis];
      last[axis] = takes_all ? counts[axis] - 1 : cell[axis] + reach[axis];
    }
    for (int z = first[2]; z <= last[2]; ++z) {
      for (int y = first[1]; y <= last[1]; ++y) split_row({first[0], y, z}, last[0], visit);
    }
  }

 private:
  LOCKSTEP_INLINE double nearest_period(int axis, double apart) const {
    return is_periodic[axis] && axis < dimension ? ::floor(apart / length[axis] + 0.5) : 0;
  }

  /// Only z's period changes z, and then only y's changes y.
  LOCKSTEP_INLINE double shortest_squared(const Vec3<double>& apart) const {
    double shortest = 1e300;
    for (int further_z = -far_images[2]; further_z <= far_images[2]; ++further_z) {
      const double z = nearest_period(2, apart[2]) + further_z;
      for (int further_y = -far_images[1]; further_y <= far_images[1]; ++further_y) {
        const double y = nearest_period(1, apart[1] - z * tilt[2]) + further_y;
        const double x = nearest_period(0, apart[0] - z * tilt[1] - y * tilt[0]);
        Vec3<double> shift = shift_of({x, y, z});
        if (dimension == 2) shift[2] = apart[2];
        const double squared = distance_squared_between(apart, shift);
        shortest = squared < shortest ? squared : shortest;
      }
    }
    return shortest;
  }

  template <class Visit>
  LOCKSTEP_INLINE void split_row(Cell first, int last_x, Visit& visit) const {
    while (first[0] <= last_x) {
      Cell cell{};
      Vec3<double> periods{};
      bool exists = true;
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const int count = counts[axis];
        const int period = first[axis] >= 0 ? first[axis] / count : -((count - 1 - first[axis]) / count);
        cell[axis] = first[axis] - period * count;
        periods[axis] = period;
        exists = exists && (period == 0 || is_periodic[axis]);
      }
      const int wanted = last_x - first[0] + 1;
      const int cells = wanted < counts[0] - cell[0] ? wanted : counts[0] - cell[0];
      if (exists) visit(CellRow{index_of(cell), index_of(cell) + cells, shift_of(periods)});
      first[0] += cells;
    }
  }
};

/// A group's atoms on the host, wrapped into the box and sorted by cell.
struct SortedMembers {
  SortedMembers(const PairGrid& grid, const Box& box, const Atoms& atoms, GroupMask group);

  std::vector<std::uint32_t> starts;  ///< of each cell, and then the end
  std::vector<Member> members;
};

}  // namespace lockstep
