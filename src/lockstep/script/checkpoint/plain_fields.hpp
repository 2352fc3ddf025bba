#pragma once

// The stored names of the members of plain structs. Archive finds each function by its first argument.

#include <cstdint>
#include <limits>

#include "lockstep/script/checkpoint/archive.hpp"

namespace lockstep {
struct Box;
struct MinimizerSettings;
struct Molecule;
struct Region;
struct RunMoment;
}  // namespace lockstep

namespace lockstep::script {

struct RunProgress;
struct RunRequest;
struct Source;

/// Two stored steps can be added without overflow.
inline constexpr std::int64_t kLastStoredStep = std::numeric_limits<std::int64_t>::max() / 2;

void archive_fields(Archive& archive, Box& box);
void archive_fields(Archive& archive, MinimizerSettings& settings);
void archive_fields(Archive& archive, Molecule& molecule);
void archive_fields(Archive& archive, Region& region);
void archive_fields(Archive& archive, RunMoment& moment);
void archive_fields(Archive& archive, RunProgress& progress);
void archive_fields(Archive& archive, RunRequest& request);
void archive_fields(Archive& archive, Source& source);

}  // namespace lockstep::script
