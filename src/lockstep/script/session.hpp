#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/io/file_places.hpp"
#include "lockstep/io/log.hpp"
#include "lockstep/script/control_flow.hpp"
#include "lockstep/script/echo.hpp"
#include "lockstep/script/timer.hpp"
#include "lockstep/script/variables.hpp"
#include "lockstep/script/work_done.hpp"
#include "lockstep/script/workspace.hpp"

namespace lockstep::script {

class Observer;
class Checkpointer;
class Rehearsal;

/// Everything that a command can read or change.
struct Session {
  explicit Session(const Options& options) : workspace(options) {}

  io::FilePlaces files;  ///< every path that a command opens goes through this
  io::Log log;
  Observer* observer = nullptr;
  Echo echo = Echo::log;
  Variables variables;
  std::map<std::string, std::string> environment;  ///< from `shell putenv`; the process's own is shared, and stays
  bool allows_programs = false;                    ///< in `shell`
  Rehearsal* rehearsal = nullptr;                  ///< if the script is only being checked
  Timer timer;
  ControlFlow flow;
  Workspace workspace;
  WorkDone work_done;
  Checkpointer* checkpointer = nullptr;  ///< if the run keeps checkpoints or comes from one
  std::optional<int> quit_status;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();

  double evaluate(std::string_view formula);

  /// The text with each `$` replaced.
  std::string expand(std::string_view text);

  /// Gives the atoms forces if they have none, as `run 0` would, without changing what the next run does.
  void ensure_forces();

  /// `reset_timestep`.
  void reset_step(std::int64_t step);

  void report_engine_warnings();
};

}  // namespace lockstep::script
