#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace lockstep::script {

/// The limit that `timer timeout` sets. Once it has expired, runs and minimisations are skipped.
class Timer {
 public:
  /// From now on; nothing for no limit.
  void set_limit(std::optional<double> seconds) {
    limit_ = seconds;
    began_ = Clock::now();
  }
  void expire() { set_limit(0.0); }

  bool has_limit() const { return limit_.has_value(); }
  bool has_expired() const { return has_limit() && seconds_left() == 0; }

  /// 0 if there is no limit.
  double seconds_left() const {
    return std::max(0.0, limit_.value_or(0) - std::chrono::duration<double>(Clock::now() - began_).count());
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<double> limit_;
  Clock::time_point began_;
};

}  // namespace lockstep::script
