#include "lockstep/model/near_pairs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace lockstep {
namespace {

using Cell = std::array<int, 3>;

/// Cells at least as wide as the cutoff, and not many more of them than atoms.
class CellGrid {
 public:
  CellGrid(const Box& box, double cutoff, std::size_t atoms) : box_(box) {
    constexpr double kRoundingMargin = 1 + 1e-9;
    constexpr double kMostPerAxis = 1 << 20;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double fitting = std::floor(box.length(axis) / (cutoff * kRoundingMargin));
      counts_[axis] = static_cast<int>(std::clamp(fitting, 1.0, kMostPerAxis));
    }
    while (size() > 4 * atoms + 1) {
      int& longest = *std::ranges::max_element(counts_);
      longest = (longest + 1) / 2;
    }
  }

  std::size_t size() const { return static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2]; }

  Cell cell_of(const Vec3<double>& position) const {
    Cell cell{};
    for (int axis = 0; axis < box_.dimension; ++axis) {
      const double place = (position[axis] - box_.lo[axis]) / box_.length(axis) * counts_[axis];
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

}  // namespace

void for_each_near_pair(const Box& box, const Atoms& atoms, double cutoff,
                        const std::function<void(std::size_t, std::size_t, double)>& visit) {
  if (!(cutoff >= 0)) return;
  const CellGrid grid(box, cutoff, atoms.size());

  std::vector<std::uint32_t> starts(grid.size() + 1);
  for (const Atom& atom : atoms) ++starts[grid.index_of(grid.cell_of(atom.position)) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  struct Member {
    Vec3<double> position;
    std::size_t index;
  };
  std::vector<Member> members(atoms.size());
  std::vector<std::uint32_t> filled(starts.begin(), starts.end() - 1);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    members[filled[grid.index_of(grid.cell_of(atoms[i].position))]++] = {atoms[i].position, i};
  }

  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Vec3<double>& position = atoms[i].position;
    grid.for_each_around(grid.cell_of(position), [&](std::size_t cell) {
      for (std::uint32_t slot = starts[cell]; slot < starts[cell + 1]; ++slot) {
        const Member& other = members[slot];
        if (other.index <= i) continue;
        const Vec3<double> d = box.separation(position, other.position);
        const double distance_squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (distance_squared <= cutoff * cutoff) visit(i, other.index, distance_squared);
      }
    });
  }
}

}  // namespace lockstep
