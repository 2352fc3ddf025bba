#include "lockstep/backend/cell_grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lockstep {
namespace {

/// In a tilted box, the image that is nearest on the grid is the nearest in space only within half its width. A
/// narrower one gets a grid without tilts, and a longer radius.
Slant slant_for_grid(const ListGeometry& geometry, double radius) {
  const Slant slant{{}, geometry.slope, 0, 0};
  for (int axis = 0; axis < geometry.dimension; ++axis) {
    if (geometry.box_length[axis] * slant.narrowing(axis) < 2.01 * radius) return {};
  }
  return slant;
}

/// Sets the folds, cells and reach, for a search that goes `size` along each axis.
void choose_cells(const ListGeometry& geometry, std::size_t atoms, const Vec3<double>& length, const Vec3<double>& size,
                  int rows_per_radius, CellGrid& grid) {
  constexpr int kFinestXCellsPerRadius = 16;
  constexpr int kCoarsestXCellsPerRadius = 2;
  const int dimension = geometry.dimension;
  grid.folds = {1, 1, 1};
  for (int axis = 0; axis < dimension; ++axis) {
    const double span = std::max(1.05 * geometry.occupied[axis] / geometry.length_unit + size[axis], 4 * size[axis]);
    grid.folds[axis] = static_cast<std::uint32_t>(std::clamp(length[axis] / span, 1.0, 1e9));
  }
  const auto count_cells = [&](int x_cells_per_radius) {
    double total = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int per_radius = axis == 0 ? x_cells_per_radius : rows_per_radius;
      const double fitting = std::min(std::floor(length[axis] / grid.folds[axis] / size[axis] * per_radius), 1e9);
      // A search must not meet the same cell from both sides.
      const bool is_divided = fitting >= 2 * per_radius + (axis == 0 ? 2 : 1);
      grid.cells[axis] = is_divided ? static_cast<int>(fitting) : 1;
      grid.reach[axis] = is_divided && axis > 0 ? per_radius : 0;
      total *= grid.cells[axis];
    }
    return total;
  };
  const auto count = static_cast<double>(atoms);
  int x_cells_per_radius = kFinestXCellsPerRadius;
  while (x_cells_per_radius > kCoarsestXCellsPerRadius && count_cells(x_cells_per_radius) > 2 * count)
    --x_cells_per_radius;
  while (count_cells(x_cells_per_radius) > std::min(static_cast<double>(CellGrid::most_cells(atoms)), 2e9)) {
    int longest = 0;
    for (int axis = 1; axis < 3; ++axis) {
      if (length[axis] / grid.folds[axis] >= length[longest] / grid.folds[longest]) longest = axis;
    }
    grid.folds[longest] += 1 + grid.folds[longest] / 8;
  }
}

}  // namespace

CellGrid CellGrid::make(const ListGeometry& geometry, std::size_t atoms, double skin, int rows_per_radius) {
  const int dimension = geometry.dimension;
  const double true_cutoff = geometry.cutoff / geometry.length_unit;
  const double margin = std::clamp(skin / geometry.length_unit, 0.0, true_cutoff);
  const Slant slant = slant_for_grid(geometry, (true_cutoff + margin) * geometry.length_unit);

  CellGrid grid{};
  grid.slope = converted<float>(slant.slope);
  grid.has_tilt = slant.slope != Vec3<double>{};
  const double magnification =
      slant.slope == geometry.slope ? 1 : grid.magnification({1, 1, 1}, converted<float>(geometry.slope));
  const double cutoff = true_cutoff * magnification;
  Vec3<double> length{};
  double coarsest = 0;
  for (int axis = 0; axis < dimension; ++axis) {
    length[axis] = geometry.box_length[axis] / geometry.length_unit;
    grid.spacing[axis] = static_cast<float>(std::ldexp(length[axis], -32));
    coarsest = std::max<double>(coarsest, grid.spacing[axis]);
    grid.limits.least_widths[axis] = static_cast<float>(true_cutoff * (1 + 1e-5) / (geometry.images[axis] + 0.5));
  }
  for (const double slope : slant.slope.component) coarsest *= 1 + std::abs(slope);
  // Two anchors at the build and two now are each off by up to a step on three axes, and float32 rounds.
  const double radius = (cutoff + margin) * (1 + 1e-5) + 8 * coarsest;
  grid.radius_squared = cutoff > 0 ? static_cast<float>(radius * radius) : 0;
  grid.touch = static_cast<float>(cutoff * (1 + 1e-5) + 4 * coarsest);
  grid.runner_squared = cutoff > 0 ? static_cast<float>(margin * margin / 4) : std::numeric_limits<float>::infinity();
  constexpr double kSkinForStrain = 0.25;
  grid.limits.cutoff = static_cast<float>(grid.touch / magnification);
  grid.limits.radius = static_cast<float>(grid.touch + margin);
  grid.limits.most_touch = static_cast<float>(grid.touch + kSkinForStrain * margin);
  grid.limits.lengths = converted<float>(length);

  // The slack covers the margin in chord().
  Vec3<double> size{};
  for (int axis = 0; axis < 3; ++axis) size[axis] = std::max(radius * 1.001, 0.5) / slant.narrowing(axis);
  grid.upright_reach = converted<float>(size);
  choose_cells(geometry, atoms, length, size, rows_per_radius, grid);

  for (int axis = 0; axis < 3; ++axis) {
    grid.width[axis] = static_cast<float>(length[axis] / grid.folds[axis] / grid.cells[axis]);
  }
  grid.folded_x_per_length = grid.cells[0] > 1 ? static_cast<float>(std::ldexp(grid.folds[0] / length[0], 32)) : 0;
  return grid;
}

}  // namespace lockstep
