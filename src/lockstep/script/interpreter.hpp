#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/engine/simulation.hpp"
#include "lockstep/io/file_places.hpp"
#include "lockstep/script/checkpoint/settings.hpp"
#include "lockstep/script/echo.hpp"
#include "lockstep/script/work_done.hpp"

namespace lockstep::script {

class Checkpointer;
struct Session;
struct Source;

/// The defaults write nothing.
struct Settings {
  Options options;
  io::FilePlaces files;
  std::string log_path;
  std::string screen_path;
  std::string thermo_csv_path;
  bool screen_to_standard_output = false;  ///< if there is no screen_path
  Echo echo = Echo::log;
  bool allows_programs = false;  ///< whether `shell` may start them

  /// Index variables, as from `-var`.
  std::vector<std::pair<std::string, std::vector<std::string>>> variables;

  CheckpointSettings checkpoints;
};

/// Runs LAMMPS scripts on a Simulation. Each call checks its whole script first, and throws faults as an Error with
/// the file, the line and the cause. The state stays from one call to the next.
class Interpreter {
 public:
  explicit Interpreter(const Options& options = {});
  explicit Interpreter(const Settings& settings);
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  /// If the settings give a checkpoint to go on from, the first call runs the script of that in place of its own.
  void run(Source source);
  void run_file(const std::string& path);
  void run_standard_input();

  /// One command or many lines. Messages call it `name`.
  void run_text(std::string_view text, const std::string& name = "input");

  /// The value of an equal-style formula, such as `pe` or `fx[1]`.
  double evaluate(std::string_view formula);

  /// `clear` starts a new simulation in the same place.
  Simulation& simulation();

  /// For a front end that needs more than this class offers.
  Session& session() { return *session_; }

  /// Set by `quit`, after which no statement runs.
  std::optional<int> quit_status() const;

  /// By a signal or the deadline of its checkpoints, or at the end of a branch. No statement runs after that.
  bool was_stopped() const { return was_stopped_; }

  /// Null unless the settings ask for checkpoints or give one.
  const Checkpointer* checkpointer() const { return checkpointer_.get(); }

  const WorkDone& work_done() const;

  /// Ends the log with the state hash and closes every file. Only this tells whether the last writes succeeded.
  /// Returns the hash, if there are atoms.
  std::optional<std::uint64_t> finish();

 private:
  std::unique_ptr<Checkpointer> checkpointer_;  // first, so that its lock outlasts the session's files
  std::unique_ptr<Session> session_;
  bool has_begun_ = false;
  bool was_stopped_ = false;
};

/// Such as "0.1.0".
std::string_view product_version();

}  // namespace lockstep::script
