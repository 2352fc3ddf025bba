#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "lockstep/sweep/combinations.hpp"

namespace lockstep::sweep {

/// How one run ended. Times are in seconds from the start of the sweep.
struct Outcome {
  enum class Status : std::uint8_t { unfinished, ok, failed };

  Status status = Status::unfinished;
  std::optional<std::uint64_t> hash;
  double atom_steps = 0;
  double began = 0;
  double ended = 0;
  double last_run_began = 0;
  double last_run_ended = 0;
  std::string error;
};

/// The run's line on the screen.
std::string describe_run(const Combination& combination, const Outcome& outcome);

/// The counts and the throughput, on one line.
std::string describe_totals(std::span<const Outcome> outcomes);

/// Replaces the file in one step with a tab-separated table of the runs, so that a kill leaves it whole.
void save_summary(const std::filesystem::path& path, std::span<const Axis> axes,
                  std::span<const Combination> combinations, std::span<const Outcome> outcomes);

}  // namespace lockstep::sweep
