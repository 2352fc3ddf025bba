#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "lockstep/model/box_shape.hpp"

namespace lockstep {

/// Cells at least as wide as the cutoff, and not many more of them than atoms. They wrap on open axes too, which
/// only adds candidates, and the outermost take in what lies beyond such faces. They lean with the box.
class CoarseGrid {
 public:
  using Cell = std::array<int, 3>;

  CoarseGrid(const Box& box, double cutoff, std::size_t atoms) : box_(box) {
    constexpr double kRoundingMargin = 1 + 1e-9;
    constexpr double kMostPerAxis = 1 << 20;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double fitting = std::floor(box.width(axis) / (cutoff * kRoundingMargin));
      counts_[axis] = static_cast<int>(std::clamp(fitting, 1.0, kMostPerAxis));
    }
    while (size() > 4 * atoms + 1) {
      int& longest = *std::ranges::max_element(counts_);
      longest = (longest + 1) / 2;
    }
  }

  std::size_t size() const { return static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2]; }

  Cell cell_of(const Vec3<double>& position) const {
    const Vec3<double> fractions = fractions_in(box_, position);
    Cell cell{};
    for (int axis = 0; axis < box_.dimension; ++axis) {
      const double periods = box_.is_loose && box_.is_periodic(axis) ? std::floor(fractions[axis]) : 0;
      const double place = (fractions[axis] - periods) * counts_[axis];
      cell[axis] = static_cast<int>(std::clamp(place, 0.0, counts_[axis] - 1.0));
    }
    return cell;
  }

  std::size_t index_of(const Cell& cell) const {
    return (static_cast<std::size_t>(cell[2]) * counts_[1] + cell[1]) * counts_[0] + cell[0];
  }

  /// Visits the cell and each distinct neighbour: an axis of one or two cells has fewer than three.
  template <class Visit>
  void for_each_around(const Cell& cell, const Visit& visit) const {
    const auto shifted = [&](int axis, int offset) {
      const int place = cell[axis] + offset - 1;
      return place < 0 ? counts_[axis] - 1 : (place == counts_[axis] ? 0 : place);
    };
    for (int z = 0; z < std::min(3, counts_[2]); ++z) {
      for (int y = 0; y < std::min(3, counts_[1]); ++y) {
        for (int x = 0; x < std::min(3, counts_[0]); ++x) {
          visit(index_of({shifted(0, x), shifted(1, y), shifted(2, z)}));
        }
      }
    }
  }

 private:
  Box box_;
  Cell counts_{1, 1, 1};
};

}  // namespace lockstep
