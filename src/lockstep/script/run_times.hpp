#pragma once

// What a run says about its time: the progress line, and the table at its end.

#include <chrono>
#include <cstdint>
#include <string>

#include "lockstep/engine/simulation.hpp"

namespace lockstep::script {

/// Adds the time of its own life to a sum.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

 private:
  double& seconds_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// The parts of a run's loop, in seconds.
struct RunTimes {
  double analysis = 0;
  double output = 0;
  double earlier = 0;           ///< up to the checkpoint that was resumed
  BackendTimes backend_before;  ///< when the loop began

  std::string table(double loop, const BackendTimes& backend) const;
};

class ProgressMeter {
 public:
  ProgressMeter() = default;
  ProgressMeter(std::int64_t done, double seconds) : seconds_(seconds), done_(done) {}

  /// `seconds` count from the start of the loop.
  bool is_due(double seconds) const;

  /// Takes a reading when `done` of the run's steps are taken. A minimisation has no known length, so 0 `steps`.
  std::string line(std::int64_t step, std::int64_t done, std::int64_t steps, double seconds);

 private:
  double seconds_ = 0;
  std::int64_t done_ = 0;

  // Sums in which earlier readings fade, so that the rate is steady but follows a run that slows down.
  double recent_steps_ = 0;
  double recent_seconds_ = 0;
};

}  // namespace lockstep::script
