#pragma once

// From a session to the sections of a checkpoint, and back. The heading and the output files are not among them.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/engine/memory.hpp"
#include "lockstep/engine/run_moment.hpp"
#include "lockstep/script/checkpoint/checkpoint.hpp"
#include "lockstep/script/checkpoint/definitions.hpp"
#include "lockstep/script/checkpoint/script_texts.hpp"
#include "lockstep/script/reporter.hpp"

namespace lockstep::script {

/// What a run with checkpoints tracks beside its session.
struct Course {
  Definitions definitions;
  ScriptTexts texts;
};

/// Either is given only if the session is there: in a run, or before a command whose `$` are replaced.
struct WorkInHand {
  Reporter* run = nullptr;
  std::span<const std::string> command = {};
};

io::Sections take_snapshot(Session& session, Course& course, const WorkInHand& work);

/// Puts a snapshot in place in a new session. Each function throws Error if the checkpoint makes no sense.
class Restoration {
 public:
  /// Restores all but the forces and the run. It writes to no log, and expects none.
  Restoration(Session& session, Course& course, const Checkpoint& checkpoint);

  /// The scripts whose files now say something else than when the checkpoint was written.
  const std::vector<std::string>& edited_scripts() const { return edited_scripts_; }

  /// The words of the command that comes first, if the checkpoint was taken just before one.
  const std::vector<std::string>& command() const { return command_; }

  /// Restores the rest. A seed makes the future independent of that of the checkpoint's own run.
  /// `has_additions` says that commands have been carried out since the constructor.
  void finish(std::optional<std::int64_t> seed, bool has_additions);

  /// After that, the run to go on with, if the checkpoint was taken in one.
  Reporter* run() { return run_ ? &*run_ : nullptr; }

 private:
  template <class Layout>
  void load(std::string_view section, const Layout& layout) const;

  void load_workspace();
  void load_states();
  void prepare_run();
  void regain_forces();

  Session& session_;
  const Checkpoint& checkpoint_;
  std::vector<std::string> edited_scripts_;
  std::vector<std::string> command_;
  Memory memory_;
  std::optional<RunMoment> moment_;
  bool is_recalling_ = false;
  std::optional<Reporter> run_;
};

}  // namespace lockstep::script
