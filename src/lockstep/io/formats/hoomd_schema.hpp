#pragma once

// A system as the chunks of HOOMD-blue's schema. Its box is centred on the origin, and tilts are ratios.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lockstep/io/formats/gsd_file.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep::io {

// What the schema lacks goes among its logged values.
inline constexpr const char* kGsdIds = "log/particles/id";
inline constexpr const char* kGsdMolecules = "log/particles/molecule";
inline constexpr const char* kGsdCentre = "log/box_centre";

/// Types with no name go by their numbers.
struct HoomdLabels {
  std::int64_t step = 0;
  std::vector<std::string> type_names = {};
  std::array<std::vector<std::string>, 4> link_type_names = {};
};

/// The atoms with these indices, and the links among them that are switched on.
std::vector<GsdChunk> hoomd_chunks(const System& system, std::span<const std::size_t> members,
                                   const HoomdLabels& labels);

}  // namespace lockstep::io
