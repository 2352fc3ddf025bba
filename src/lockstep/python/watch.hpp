#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/script/observer.hpp"

namespace lockstep::script {
struct RunProgress;
}

namespace lockstep::python {

/// Thermo rows that have the same columns.
struct ThermoBlock {
  std::vector<std::string> names;
  std::vector<int> holds_integers;
  std::vector<double> values;  ///< by rows
};

/// Keeps the thermo rows, and lets Python have a turn now and then.
class Watch final : public script::Observer {
 public:
  /// It gets the step if that is due, and returns true to stop the script.
  using Pause = std::function<bool(std::optional<std::int64_t>)>;

  Watch(const script::RunProgress& progress, bool keeps_rows) : progress_(progress), keeps_rows_(keeps_rows) {}

  /// For one script. A step of a run is due if it is a multiple of an interval.
  void begin(std::vector<std::int64_t> intervals, Pause pause);

  /// What the pause has thrown, if anything.
  std::exception_ptr end();

  /// The rows since the last call.
  std::vector<ThermoBlock> take_rows();

  std::int64_t next_step(std::int64_t step) const override;
  void see_step(std::int64_t step) override;
  void see_columns(std::span<const script::ThermoColumn> columns) override;
  void see_value(double value) override;
  bool asks_to_stop() override;

 private:
  void pause(std::optional<std::int64_t> step);

  const script::RunProgress& progress_;
  std::vector<std::int64_t> intervals_;
  Pause pause_;
  std::chrono::steady_clock::time_point last_pause_;
  bool stops_ = false;
  std::exception_ptr thrown_;

  bool keeps_rows_;
  std::vector<ThermoBlock> blocks_;
  std::vector<double> row_;
  std::vector<double> last_row_;
  bool is_first_row_ = false;
};

}  // namespace lockstep::python
