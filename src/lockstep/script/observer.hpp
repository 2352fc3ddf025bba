#pragma once

#include <cstdint>
#include <span>

namespace lockstep::script {

struct ThermoColumn;

/// A program that embeds the interpreter and follows its runs. It may read the session, and must change nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The first step after `step` that it needs to see.
  virtual std::int64_t next_step(std::int64_t step) const = 0;

  /// After the output of that step, and of others about ten times a second.
  virtual void see_step(std::int64_t step) = 0;

  /// Before each thermo table, and for each number in it, row by row.
  virtual void see_columns(std::span<const ThermoColumn> columns) = 0;
  virtual void see_value(double value) = 0;

  /// Asked between steps and between statements. True ends the run, and the script with it.
  virtual bool asks_to_stop() = 0;
};

}  // namespace lockstep::script
