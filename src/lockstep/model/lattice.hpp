#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lockstep/model/matrix3.hpp"
#include "lockstep/model/units.hpp"

namespace lockstep {

struct UnitCell {
  Matrix3 edges = kIdentity;
  std::vector<Vec3<double>> basis;  ///< in fractions of the edges
};

struct NamedCell {
  std::string_view name;
  int dimension = 3;
  UnitCell cell;
};

/// sc, bcc, fcc, hcp, diamond, sq, sq2 and hex.
std::span<const NamedCell> standard_cells();

struct LatticeDefinition {
  UnitCell cell;
  double scale = 1;                     ///< the density in reduced units, else the lattice constant
  Vec3<double> origin{};                ///< in spacings
  Matrix3 orientation = kIdentity;      ///< the crystal directions along x, y and z
  std::optional<Vec3<double>> spacing;  ///< in lattice constants; the extent of the cell unless given
};

/// The points at which atoms are created, and the lengths that "lattice units" stand for.
class Lattice {
 public:
  /// No points, only a spacing.
  explicit Lattice(double spacing = 1) : spacing_{spacing, spacing, spacing} {}

  /// Throws Error if the cell or the orientation is degenerate, or leaves the plane in two dimensions.
  Lattice(const LatticeDefinition& definition, int dimension, const Units& units);

  const Vec3<double>& spacing() const { return spacing_; }
  std::size_t basis_size() const { return basis_.size(); }
  double density() const { return density_; }

  /// The position of one basis point of the cell with whole coordinates `cell`.
  Vec3<double> point(const Vec3<double>& cell, std::size_t basis_index) const;

  /// A position in units of the cell's edges.
  Vec3<double> cell_coordinates(const Vec3<double>& position) const;

 private:
  Vec3<double> displacement(const Vec3<double>& coordinates) const;

  Matrix3 edges_in_columns_ = kIdentity;
  Matrix3 rotation_ = kIdentity;
  std::vector<Vec3<double>> basis_;
  double density_ = 0;
  double constant_ = 1;
  Vec3<double> spacing_{};
  Vec3<double> offset_{};
};

}  // namespace lockstep
