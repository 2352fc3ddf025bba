#pragma once

// The reader of each format of configurations, and what they share.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/formats/configuration.hpp"

namespace lockstep::io {

Configuration read_data_configuration(const std::string& path, const ConfigurationReading& how);
Configuration read_dump_configuration(const std::string& path, const ConfigurationReading& how);
Configuration read_extxyz_configuration(const std::string& path, const ConfigurationReading& how);
Configuration read_gsd_configuration(const std::string& path, const ConfigurationReading& how);

/// From 0. Throws Error if the file has no such frame.
std::int64_t chosen_frame(const std::string& path, std::int64_t frames, const ConfigurationReading& how,
                          Configuration& configuration);

/// Those that were asked for, or else those of that name, or else lj.
Units chosen_units(std::string_view name, const ConfigurationReading& how);

/// What files give for each atom, in the order of System::atoms. Either may be empty.
struct AtomBodies {
  std::vector<double> masses;
  std::vector<double> diameters;
};

/// Completes a configuration that has its box, its atoms in any order, and its links: it checks them, finds the atom
/// style and the mass of each type, and wraps the atoms. An Error names the file.
void assemble(const std::string& path, const AtomBodies& bodies, const ConfigurationReading& how,
              Configuration& configuration);

/// Adds one warning for them all, if there are any.
void warn_of_unread(std::string_view kind, const std::vector<std::string>& names, Configuration& configuration);

}  // namespace lockstep::io
