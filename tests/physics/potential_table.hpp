#pragma once

#include <string>
#include <vector>

namespace lockstep::test {

enum class Kind { pair, bond };

/// All that the tests need to know of a potential.
struct PotentialRow {
  Kind kind;
  std::string style;
  std::vector<double> first;   ///< the coefficients of atom or bond type 1
  std::vector<double> second;  ///< those of type 2
  double distance;             ///< neighbours lie within 15% of this
  double cutoff = 0;           ///< of type 1; type 2 has a shorter one
};

/// Every registered style needs a row. Unequal values that are not 1 show up swapped or misplaced coefficients.
inline std::vector<PotentialRow> potential_table() {
  return {
      {Kind::pair, "lj/cut", {0.8, 1.05}, {1.7, 0.9}, 1.15, 2.6},
      {Kind::pair, "zero", {}, {}, 1.0, 2.0},
      {Kind::bond, "fene", {30, 1.5, 1.2, 0.95}, {22, 1.7, 0.7, 0.9}, 1.02},
      {Kind::bond, "harmonic", {35, 1.2}, {0.4, 0}, 1.25},
      {Kind::bond, "zero", {}, {}, 1.0},
  };
}

}  // namespace lockstep::test
