#pragma once

#include <cstdint>
#include <string>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// When a file is written: at the multiples of a number of steps or of a time, or whenever a variable says.
class Schedule {
 public:
  /// Each reads a number or `v_name`.
  static Schedule parse_steps(Arguments& arguments);
  static Schedule parse_time(Arguments& arguments);

  static Schedule every(std::int64_t steps);

  /// At the first step of a run. Returns whether that step is on the schedule.
  bool begin(Session& session);

  /// At a later step. Returns whether that step is on the schedule.
  bool reach(Session& session);

  /// The next step at which reach() must be called, if no frame before `first` is wanted.
  std::int64_t next_from(std::int64_t first) const;

  void archive(Archive& archive);

 private:
  void plan(Session& session);
  std::int64_t next_by_time(Session& session) const;

  std::int64_t steps_ = 1;
  double time_ = 1;
  std::string variable_;  ///< gives the next step or time, in place of those two
  bool goes_by_time_ = false;
  std::int64_t next_ = kNever;
};

}  // namespace lockstep::script
