#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/compression.hpp"
#include "lockstep/io/file_places.hpp"
#include "lockstep/io/number_format.hpp"
#include "lockstep/model/box.hpp"

namespace lockstep::io {

enum class DumpFormat : std::uint8_t { native, xyz, extxyz, local, dcd, gsd };

struct DumpColumn {
  /// The value of an `element` is an atom type, which is shown by its name.
  enum class Kind : std::uint8_t { integer, real, element };

  std::string heading;
  Kind kind = Kind::real;
  std::string_view real_format = "%g";  ///< the default
};

/// Where and how the frames of a dump are written.
struct DumpLayout {
  std::string path;  ///< a `*` stands for the step, and gives each frame its own file
  FilePlaces places;
  DumpFormat format = DumpFormat::native;
  Compression compression;
  std::vector<DumpColumn> columns;
  std::string label = "ENTRIES";      ///< what the rows of a local dump are
  std::string properties;             ///< the columns, as extended XYZ describes them
  std::int64_t interval = 1;          ///< in steps, for the header of DCD
  std::vector<std::string> elements;  ///< by atom type - 1
  ColumnFormats formats;
  int sort_column = 0;  ///< from 1, negative for descending; 0 for id order
  int step_digits = 0;  ///< to which the step in a name is padded
  int most_files = 0;   ///< if positive, older files of single frames are deleted
  bool append = false;
  bool with_header = true;
  bool with_time = false;
  bool with_units = false;

  /// Whether the first rows of a frame can be written before the last are known.
  bool allows_parts() const { return format != DumpFormat::dcd && sort_column == 0; }
};

/// What a frame holds besides its rows.
struct FrameHeading {
  std::int64_t step = 0;
  double time = 0;
  Box box;
  std::string_view units;
  double timestep = 0;  ///< 0 where there is no time
  std::optional<double> potential_energy = {};
  std::optional<double> temperature = {};
};

/// The faces as a dump spells them, such as "pp pp fs".
std::string boundary_flags(const Box& box);

}  // namespace lockstep::io
