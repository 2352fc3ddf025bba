#pragma once

#include <string>

#include "lockstep/io/dump_layout.hpp"
#include "lockstep/io/formats/configuration.hpp"

namespace lockstep::io {

/// The species of an atom that is of no element.
inline constexpr const char* kNoSpecies = "X";

/// The second line of a frame, without its end. `properties` describes the columns, as in `species:S:1:pos:R:3`.
std::string extxyz_comment(const FrameHeading& heading, const std::string& properties);

/// One frame, whose numbers read back as the same bits.
void write_extxyz(OutputFile& file, const Configuration& configuration);

}  // namespace lockstep::io
