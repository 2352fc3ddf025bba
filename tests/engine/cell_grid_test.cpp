#include "lockstep/backend/cell_grid.hpp"

#include <gtest/gtest.h>

#include <random>

namespace lockstep {
namespace {

double cells_searched_at(double slope) {
  const CellGrid grid =
      CellGrid::make({3, {100, 100, 100}, 2.5, 1, {100, 100, 100}, {slope, 0, slope}}, 1'000'000, 0.4, 1);
  std::mt19937 random(5);
  const auto anywhere = [&] { return static_cast<std::uint32_t>(random()); };
  double cells = 0;
  for (int atom = 0; atom < 1000; ++atom) {
    const Vec3<std::uint32_t> anchor{anywhere(), anywhere(), anywhere()};
    for (int row = 0; row < grid.row_count(); ++row) {
      const auto chord = grid.chord(anchor, row);
      cells += (chord.end - chord.first) + (chord.wrapped_end - chord.row);
    }
  }
  return cells;
}

TEST(CellGrid, ATiltAddsFewCandidates) {
  EXPECT_LT(cells_searched_at(0.01), 1.05 * cells_searched_at(0));
  EXPECT_LT(cells_searched_at(0.5), 1.3 * cells_searched_at(0));
}

}  // namespace
}  // namespace lockstep
