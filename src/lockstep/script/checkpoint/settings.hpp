#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "lockstep/script/source.hpp"

namespace lockstep::script {

struct Checkpoint;

/// The exit status of a run that was stopped and can be resumed. It is EX_TEMPFAIL of sysexits.h.
inline constexpr int kStoppedStatus = 75;

/// A place in the course of a script. It is the same on every machine, and later places compare greater.
struct CoursePoint {
  enum class Phase : std::uint8_t { before_command, in_run, after_command, finished };

  std::int64_t command = 0;  ///< how many have begun, with each part of a `run ... every`
  Phase phase = Phase::after_command;
  std::int64_t step = 0;

  auto operator<=>(const CoursePoint&) const = default;
};

struct CheckpointInterval {
  std::int64_t steps = 0;  ///< 0 to go by the time
  double seconds = 600;
};

/// A run that starts from the checkpoint of another, and leaves that run's files alone.
struct Branching {
  std::shared_ptr<const Checkpoint> origin;
  std::optional<std::int64_t> seed;  ///< makes it independent of the other
  Source extra_commands;             ///< they may only watch, and need an origin within a run

  // It stops at the first of these that it has: a point, a step of a run, or any step of a run.
  std::optional<CoursePoint> last_point;
  std::optional<std::int64_t> last_step;
  bool stops_in_next_run = false;
};

struct CheckpointSettings {
  std::string path;                            ///< empty to write none
  std::optional<CheckpointInterval> interval;  ///< unless given, that of the resumed run or the default
  bool keeps_all = false;
  bool resumes = false;  ///< from the checkpoint at `path`, if there is one; otherwise such a one is an error
  std::optional<std::chrono::steady_clock::time_point> deadline;
  Branching branching;
};

}  // namespace lockstep::script
