#pragma once

#include <cstdint>
#include <string>

namespace lockstep::io {

/// About those of a tenth of a second, at the rate so far.
std::int64_t steps_in_a_moment(std::int64_t done, double seconds);

/// Words the progress of a run for a StatusLine.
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

}  // namespace lockstep::io
