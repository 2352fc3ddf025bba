#include "lockstep/model/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

bool keeps_the_plane(const Matrix3& m) { return m[0][2] == 0 && m[1][2] == 0 && m[2][0] == 0 && m[2][1] == 0; }

void validate(const LatticeDefinition& lattice, int dimension) {
  const Matrix3& axes = lattice.orientation;
  if (lattice.cell.basis.empty()) throw Error("the lattice has no basis; add `basis x y z`");
  if (determinant(lattice.cell.edges) == 0) throw Error("the edges a1, a2 and a3 of the lattice span no volume");
  if (dot(axes[0], axes[1]) != 0 || dot(axes[1], axes[2]) != 0 || dot(axes[0], axes[2]) != 0) {
    throw Error("the `orient` vectors are not at right angles to each other");
  }
  if (determinant(axes) <= 0) throw Error("the `orient` vectors are not right-handed; reverse one of them");
  if (dimension == 3) return;
  const bool flat_basis = std::ranges::all_of(lattice.cell.basis, [](const auto& point) { return point[2] == 0; });
  if (!keeps_the_plane(axes) || !keeps_the_plane(lattice.cell.edges) || lattice.origin[2] != 0 || !flat_basis) {
    throw Error("in two dimensions the lattice's origin, orientation, edges and basis must stay in the xy plane");
  }
}

}  // namespace

std::span<const NamedCell> standard_cells() {
  static const std::vector<NamedCell> cells = [] {
    const Matrix3 hex{{{1, 0, 0}, {0, std::sqrt(3.0), 0}, {0, 0, 1}}};
    const Matrix3 hcp{{hex[0], hex[1], {0, 0, std::sqrt(8.0 / 3.0)}}};
    const std::vector<Vec3<double>> diamond{{0, 0, 0},          {0, 0.5, 0.5},      {0.5, 0, 0.5},
                                            {0.5, 0.5, 0},      {0.25, 0.25, 0.25}, {0.25, 0.75, 0.75},
                                            {0.75, 0.25, 0.75}, {0.75, 0.75, 0.25}};
    return std::vector<NamedCell>{
        {"sc", 3, {kIdentity, {{0, 0, 0}}}},
        {"bcc", 3, {kIdentity, {{0, 0, 0}, {0.5, 0.5, 0.5}}}},
        {"fcc", 3, {kIdentity, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}}},
        {"hcp", 3, {hcp, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6.0, 0.5}, {0, 1.0 / 3.0, 0.5}}}},
        {"diamond", 3, {kIdentity, diamond}},
        {"sq", 2, {kIdentity, {{0, 0, 0}}}},
        {"sq2", 2, {kIdentity, {{0, 0, 0}, {0.5, 0.5, 0}}}},
        {"hex", 2, {hex, {{0, 0, 0}, {0.5, 0.5, 0}}}},
    };
  }();
  return cells;
}

// Streams of random numbers are seeded from the bits of positions, so the order of these roundings is part of
// starting from the same velocities as LAMMPS.
Lattice::Lattice(const LatticeDefinition& definition, int dimension, const Units& units)
    : edges_in_columns_(transposed(definition.cell.edges)), basis_(definition.cell.basis) {
  validate(definition, dimension);
  const double per_cell_volume = static_cast<double>(basis_.size()) / std::abs(determinant(definition.cell.edges));
  constant_ = units.is_reduced() ? math::pow(per_cell_volume / definition.scale, 1.0 / dimension) : definition.scale;
  if (!std::isfinite(constant_) || constant_ == 0) throw Error("the density gives no finite lattice constant");
  density_ = per_cell_volume / math::pow(constant_, dimension);

  for (int row = 0; row < 3; ++row) {
    const Vec3<double>& direction = definition.orientation[row];
    const double length = std::sqrt(dot(direction, direction));
    rotation_[row] = {direction[0] / length, direction[1] / length, direction[2] / length};
  }

  for (int axis = 0; axis < 3; ++axis) {
    double least = 0;
    double most = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const auto bit = [&](int mask) { return (corner & mask) != 0 ? 1.0 : 0.0; };
      const double reach = displacement({bit(1), bit(2), bit(4)})[axis];
      least = std::min(least, reach);
      most = std::max(most, reach);
    }
    spacing_[axis] = definition.spacing ? (*definition.spacing)[axis] * constant_ : most - least;
    offset_[axis] = spacing_[axis] * definition.origin[axis];
  }
}

Vec3<double> Lattice::displacement(const Vec3<double>& coordinates) const {
  return times(rotation_, scaled(times(edges_in_columns_, coordinates), constant_));
}

Vec3<double> Lattice::point(const Vec3<double>& cell, std::size_t basis_index) const {
  const Vec3<double>& basis = basis_[basis_index];
  const Vec3<double> d = displacement({cell[0] + basis[0], cell[1] + basis[1], cell[2] + basis[2]});
  return {d[0] + offset_[0], d[1] + offset_[1], d[2] + offset_[2]};
}

Vec3<double> Lattice::cell_coordinates(const Vec3<double>& position) const {
  const Vec3<double> d{position[0] - offset_[0], position[1] - offset_[1], position[2] - offset_[2]};
  return times(inverse(edges_in_columns_), scaled(times(transposed(rotation_), d), 1 / constant_));
}

}  // namespace lockstep
