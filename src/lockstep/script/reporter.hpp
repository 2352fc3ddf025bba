#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/io/progress_meter.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/script/producer.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/run_progress.hpp"
#include "lockstep/script/run_times.hpp"
#include "lockstep/script/thermo.hpp"

namespace lockstep::script {

/// The steps of a run. Ramps go from `start` to `stop`, which enclose them.
struct RunSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t start = 0;
  std::int64_t stop = 0;
  bool is_minimizing = false;
  bool with_summary = true;  ///< for run_to_end()
};

RunProgress progress_at_start(const RunSpan& span);

/// All that a run, a minimisation and a rerun have in common: the turns of the fixes and files, the thermo table and
/// the closing lines.
class Reporter {
 public:
  /// Lets the participants prepare. The caller then gives the atoms their forces.
  Reporter(Session& session, const RunSpan& span);
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter();

  /// The output of the first step. `title` is such as "Verlet run".
  void begin(std::string_view title);

  /// The next step at which something is due, and whether that includes a thermo row.
  std::int64_t next_step() const;
  bool prints_at(std::int64_t step) const;

  /// Takes the steps of a run up to next_step().
  void advance();

  /// Takes and reports the steps of a run that has begun, offers each pause for a checkpoint, and finishes.
  void run_to_end();

  /// What a checkpoint keeps of a run.
  void archive(Archive& archive);

  /// In place of begin(), once that is loaded. `has_additions` says that the outputs have changed since it was saved.
  void go_on(bool has_additions);

  /// Does what is due at the current step. The last one always gets a thermo row.
  void report(bool is_last = false);

  /// Whether `fix halt` or the timer has asked for an end.
  bool is_halted() const;

  void finish(bool with_summary = true);

 private:
  void prepare_participants();
  void print_heading();
  double seconds() const;
  void read_clock();
  void plan_next_row();
  void check_timer();
  void show_progress();
  void print_summary(bool with_summary);

  Session& session_;
  RunSpan span_;
  Box first_box_;
  std::vector<std::pair<Participant*, std::int64_t>> turns_;  // each with its next step
  Interventions interventions_;
  ThermoPrinter thermo_;
  std::int64_t next_row_ = kNever;
  std::int64_t next_timer_check_ = kNever;
  std::chrono::steady_clock::time_point began_;
  RunTimes times_;
  io::ProgressMeter meter_;
};

}  // namespace lockstep::script
