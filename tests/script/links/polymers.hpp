#pragma once

// A melt of short chains with links of all four kinds, and the styles that the tests give it.

#include <string>
#include <vector>

namespace lockstep::test {

/// Writes the data file `polymers`, with side^3 atoms and three types of each link, and the file `links.table`.
void write_polymers(int side);

/// A script that reads them, gives them a style of each kind, and then runs `changes`.
std::string polymers(const std::string& changes, const std::string& special = "lj 0 0 0.5");

struct LinkCase {
  std::string ours;
  std::string theirs = ours;  ///< the same potentials in styles that Debian's `lmp` has
};

std::vector<LinkCase> link_cases();

}  // namespace lockstep::test
