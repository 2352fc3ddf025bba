#pragma once

// The container of restart files: named sections behind a version, with a checksum. See docs/files.md.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "lockstep/model/long_list.hpp"

namespace lockstep::io {

/// Raised only by a change that earlier releases must not pass over. They skip the sections that they do not know.
inline constexpr std::uint32_t kRestartFormatVersion = 2;

/// The bytes of each section, by name.
struct Sections : std::map<std::string, std::string, std::less<>> {
  /// On ranks, the sections that grow with the system are here, and empty in the map.
  std::map<std::string, LongList<char>, std::less<>> stowed;

  /// Moves those into the map.
  void collect();
};

/// Replaces the file at once, and returns when it is on the disk.
void write_sections(const std::string& path, const Sections& sections);

/// The same, as a job for another thread, which throws its faults. What is stowed is written before this returns.
std::function<void()> job_of_writing(const std::string& path, Sections sections);

/// Throws Error if the file is foreign, newer, torn or altered.
Sections read_sections(const std::string& path, Depot* depot = nullptr);

}  // namespace lockstep::io
