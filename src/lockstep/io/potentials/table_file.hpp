#pragma once

// Files of tabulated potentials: sections of a keyword, a line of parameters, and rows `index x energy force`.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::io {

struct TableSection {
  std::map<std::string, std::vector<double>, std::less<>> parameters;  ///< those that are there, without N
  std::vector<double> x;
  std::vector<double> energy;
  std::vector<double> force;
  std::string units;  ///< from `UNITS:` in the file's first line; empty if it has none
};

/// `known` gives the parameters other than N, and how many numbers follow each. There are at least two rows. Throws
/// an Error that names the file and line.
TableSection read_table_section(const std::string& path, std::string_view keyword,
                                const std::map<std::string_view, int>& known);

/// The word after `UNITS:`, or nothing.
std::string units_stated_in(std::string_view line);

}  // namespace lockstep::io
