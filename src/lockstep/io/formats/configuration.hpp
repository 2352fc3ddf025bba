#pragma once

// One state of a system, in any of the formats that hold one. See docs/formats.md.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/atom_style.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::io {

/// The network program reads and writes its `table` itself.
enum class ConfigurationFormat : std::uint8_t { data, gsd, extxyz, table, dump };

inline constexpr std::array<std::string_view, 5> kConfigurationFormatNames{"data", "gsd", "extxyz", "table", "dump"};

struct Configuration {
  System system;  ///< with no force field; a mass is 0 where the file gives none
  AtomStyle atom_style = AtomStyle::atomic;
  std::int64_t step = 0;
  std::int64_t frames_in_file = 1;
  std::vector<std::string> type_names;                      ///< by atom type - 1, or empty
  std::array<std::vector<std::string>, 4> link_type_names;  ///< likewise, by kind
  std::vector<std::string> warnings;                        ///< what the file holds beyond all this
};

struct ConfigurationReading {
  std::optional<ConfigurationFormat> format = {};  ///< by default, what the file's first lines show
  std::int64_t frame = -1;                         ///< from 0, or from the end if negative
  std::optional<AtomStyle> atom_style = {};        ///< by default, the least that holds what the file has
  std::optional<int> dimension = {};               ///< by default what the file says, or else 3
  std::optional<Units> units = {};                 ///< by default what the file says, or else lj
  decltype(Box::faces) faces = {};                 ///< for a data file, which does not say
};

ConfigurationFormat format_of_file(const std::string& path);

/// Text may be compressed. An Error names the file, and the line if it has lines.
Configuration read_configuration(const std::string& path, const ConfigurationReading& how = {});

/// Writes data, gsd or extxyz, and returns a sentence for each thing that the format cannot hold.
std::vector<std::string> write_configuration(OutputFile file, ConfigurationFormat format,
                                             const Configuration& configuration);

/// What some formats lack.
enum class Content : std::uint8_t {
  ids,
  types,
  type_names,
  masses,
  charges,
  molecules,
  sizes,
  images,
  bonds,
  bond_types,
  other_links,
  link_type_names,
  boundaries,
  dimension,
};

/// A sentence for each of these that the configuration has.
std::vector<std::string> losses(const Configuration& configuration, std::string_view target,
                                std::initializer_list<Content> lacking);

}  // namespace lockstep::io
