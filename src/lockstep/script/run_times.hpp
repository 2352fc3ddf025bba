#pragma once

// The table of times at the end of a run.

#include <chrono>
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

}  // namespace lockstep::script
