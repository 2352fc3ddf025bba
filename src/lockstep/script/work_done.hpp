#pragma once

#include <chrono>

namespace lockstep::script {

/// What the finished `run` commands add up to, across every `clear`.
struct WorkDone {
  double atom_steps = 0;

  /// The span of the last run's `Loop time`.
  std::chrono::steady_clock::time_point last_run_began;
  std::chrono::steady_clock::time_point last_run_ended;
};

}  // namespace lockstep::script
