#pragma once

#include <string>
#include <vector>

namespace lockstep::test {

struct PairCase {
  std::string script;  ///< up to the first run, with no fix

  /// Against Debian's lmp, over a short run. 0 where that lacks the style, or noise acts.
  double tolerance = 1e-9;
};

/// Writes the tables and eam files that the cases read into the working folder.
void write_pair_files();

std::vector<PairCase> pair_cases();

/// 144 charged atoms of three types, a little off their lattice. `region` makes the region `cell`.
std::string pair_mixture(const std::string& region = "block 0 3 0 3 0 4");

/// The same as chains of 4 atoms.
std::string pair_chains();

/// 144 atoms of three types in metal units.
std::string pair_metal(const std::string& region = "block 0 3 0 3 0 4");

}  // namespace lockstep::test
