#pragma once

// The table of beads as a configuration, for `lockstep convert`.

#include <optional>
#include <string>
#include <vector>

#include "lockstep/io/formats/configuration.hpp"

namespace lockstep::network {

/// What the network program is told about a table.
struct TableShape {
  double box_side = 0;
  int dimension = 3;
  std::optional<int> ties_per_bead = {};  ///< by default, as many as a row has indices
};

io::Configuration read_table_configuration(const std::string& path, const TableShape& shape);

struct WrittenTable {
  std::string arguments;  ///< that the network program needs for it
  std::vector<std::string> losses;
};

/// Throws Error unless the box is a cube or a square.
WrittenTable write_table_configuration(const std::string& path, const io::Configuration& configuration);

}  // namespace lockstep::network
