#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "lockstep/backend/field_table.hpp"
#include "lockstep/physics/potential.hpp"

namespace lockstep {

/// The storage behind a FieldTable, in kernel units.
struct FieldValues {
  int style = 0;
  int columns = 0;
  int stride = 0;
  std::vector<double> fields;

  /// For `keep`, see Problem::tables.
  template <class Real, class Keep>
  FieldTable<Real> table(Keep& keep) const {
    return {style, columns, stride, keep(std::vector<Real>(fields.begin(), fields.end()))};
  }
};

/// Powers of two, chosen from the force field alone, that keep float32 in range in any system of units.
struct KernelUnits {
  double length = 1;
  double force = 1;  ///< one quantum

  double energy() const { return length * force; }
};

struct MagnitudeRange {
  Magnitudes largest;
  double least_force = std::numeric_limits<double>::infinity();  ///< that is not zero

  void add(double length, double force) {
    largest = {std::max(largest.length, length), std::max(largest.force, force)};
    if (force > 0) least_force = std::min(least_force, force);
  }
};

}  // namespace lockstep
