#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/data_lines.hpp"

namespace lockstep::io {

/// What a data file says before its first section.
struct DataHeader {
  std::int64_t atoms = 0;
  std::array<std::int64_t, 4> links{};  ///< by kind
  TypeCounts types;
  Vec3<double> lo{-0.5, -0.5, -0.5};
  Vec3<double> hi{0.5, 0.5, 0.5};
  std::optional<Vec3<double>> tilt;

  std::int64_t links_of(LinkKind kind) const { return links[static_cast<int>(kind)]; }
};

/// Reads from the line after the title, and stops on the first section's name.
DataHeader read_data_header(DataLines& lines, const DataReading& how);

}  // namespace lockstep::io
