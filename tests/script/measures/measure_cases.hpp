#pragma once

#include <string>

#include "analysis_support.hpp"

namespace lockstep::test {

inline const std::string kFlux = R"(
compute k all ke/atom
compute u all pe/atom
compute s all stress/atom NULL virial
compute j all heat/flux k u s
)";

/// kMixture in a box that leans on all three sides.
inline const std::string kLeaningMixture =
    kMixture + "change_box all triclinic xy final 1.5 xz final -1 yz final 0.8 remap units box\n";

/// The sums of a per-atom array's first columns, with weights that tell the atoms apart, as c_r.
inline std::string weighted_sums(const std::string& compute, int columns) {
  std::string variables;
  std::string names;
  for (int column = 1; column <= columns; ++column) {
    const std::string name = "w" + std::to_string(column);
    variables += "\nvariable " + name + " atom sin(id)*c_q[" + std::to_string(column) + "]";
    names += " v_" + name;
  }
  return "compute q " + compute + variables + "\ncompute r all reduce sum" + names + "\n";
}

/// Commands that write an array of a compute or a fix to `array.txt`, with all digits, at each multiple of `every`.
inline std::string array_to_file(const std::string& array, int every) {
  const std::string steps = std::to_string(every);
  return "fix out all ave/time " + steps + " 1 " + steps + " " + array +
         "[*] mode vector format %.17g file array.txt\n";
}

/// The last rows of that file, without their numbers.
inline Table last_array(std::size_t rows) {
  Table table = numeric_rows(read_file("array.txt"));
  if (table.size() > rows) table.erase(table.begin(), table.end() - static_cast<std::ptrdiff_t>(rows));
  for (std::vector<double>& row : table) row.erase(row.begin());
  return table;
}

}  // namespace lockstep::test
