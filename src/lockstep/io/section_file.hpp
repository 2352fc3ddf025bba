#pragma once

// The container of restart files: named sections behind a version, with a checksum. See docs/files.md.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace lockstep::io {

/// Raised only by a change that earlier releases must not pass over. They skip the sections that they do not know.
inline constexpr std::uint32_t kRestartFormatVersion = 2;

/// The bytes of each section, by name.
using Sections = std::map<std::string, std::string, std::less<>>;

/// Replaces the file at once, and returns when it is on the disk.
void write_sections(const std::string& path, const Sections& sections);

/// Throws Error if the file is foreign, newer, torn or altered.
Sections read_sections(const std::string& path);

}  // namespace lockstep::io
