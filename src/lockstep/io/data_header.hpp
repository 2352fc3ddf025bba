#pragma once

#include <cstdint>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/data_lines.hpp"

namespace lockstep::io {

/// What a data file says before its first section.
struct DataHeader {
  std::int64_t atoms = 0;
  std::int64_t bonds = 0;
  std::int64_t angles = 0;
  TypeCounts types;
  int dihedral_types = 0;  ///< these and the next only say how many rows of coefficients to skip
  int improper_types = 0;
  Vec3<double> lo{-0.5, -0.5, -0.5};
  Vec3<double> hi{0.5, 0.5, 0.5};
};

/// Reads from the line after the title, and stops on the first section's name.
DataHeader read_data_header(DataLines& lines, const DataReading& how);

}  // namespace lockstep::io
