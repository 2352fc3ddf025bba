#pragma once

#include <string>
#include <vector>

namespace lockstep::test {

enum class Kind { pair, bond, angle };

/// All that the tests need to know of a potential.
struct PotentialRow {
  Kind kind;
  std::string style;
  std::vector<double> first;   ///< the coefficients of atom, bond or angle type 1
  std::vector<double> second;  ///< those of type 2
  double distance;             ///< neighbours lie within 15% of this
  double cutoff = 0;           ///< of type 1; type 2 has a shorter one
  std::vector<double> settings = {};
  std::vector<double> unlike = {};  ///< of types 1 and 2, if the style does not mix
};

/// Every registered style needs a row. Unequal values that are not 1 show up swapped or misplaced coefficients.
inline std::vector<PotentialRow> potential_table() {
  return {
      {Kind::pair, "lj/cut", {0.8, 1.05}, {1.7, 0.9}, 1.15, 2.6},
      {Kind::pair, "zero", {}, {}, 1.0, 2.0},
      {Kind::pair, "lj/smooth/linear", {0.8, 1.05}, {1.7, 0.9}, 1.15, 2.4},
      {Kind::pair, "lj/expand", {0.8, 0.85, 0.3}, {1.7, 1.1, -0.15}, 1.2, 2.2},
      {Kind::pair, "soft", {12}, {30}, 0.9, 1.9},
      {Kind::pair, "morse", {0.8, 3.1, 1.2}, {1.7, 2.2, 1.05}, 1.15, 2.6, {}, {1.1, 4, 0.95}},
      {Kind::pair, "yukawa", {40}, {25}, 1.15, 2.6, {1.8}},
      {Kind::pair, "gauss", {2.5, 0.8}, {-1.5, 1.7}, 0.9, 2.1},
      {Kind::pair, "cosine/squared", {0.8, 1.2, 1}, {1.7, 1.1, 0}, 1.15, 2.6, {}, {1.3, 1.05, 1}},
      {Kind::pair, "buck", {3000, 0.13, 1.5}, {2000, 0.14, 2}, 1.15, 2.6, {}, {2500, 0.12, 1.1}},
      {Kind::pair, "mie/cut", {0.8, 1.05, 14, 7}, {1.7, 0.9, 10.5, 5}, 1.15, 2.6},
      {Kind::pair, "lj/gromacs", {0.8, 1.05, 1.9}, {1.7, 0.9, 1.4}, 1.15, 2.6, {1.9}},
      {Kind::bond, "fene/expand", {30, 1.5, 1.2, 0.95, 0.3}, {22, 1.9, 0.7, 1.4, -0.2}, 1.3},
      {Kind::bond, "morse", {12, 1.8, 1.1}, {3, 0.7, 1.4}, 1.25},
      {Kind::angle, "harmonic", {20, 109.5}, {7, 180}, 1.1},
      {Kind::angle, "cosine", {1.5}, {-4}, 1.1},
      {Kind::angle, "cosine/squared", {25, 120}, {9, 70}, 1.1},
      {Kind::angle, "zero", {}, {}, 1.1},
      {Kind::bond, "fene", {30, 1.5, 1.2, 0.95}, {22, 1.7, 0.7, 0.9}, 1.02},
      {Kind::bond, "harmonic", {35, 1.2}, {0.4, 0}, 1.25},
      {Kind::bond, "zero", {}, {}, 1.0},
  };
}

}  // namespace lockstep::test
