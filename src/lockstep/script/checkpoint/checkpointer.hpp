#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/script/checkpoint/snapshot.hpp"
#include "lockstep/script/checkpoint/store.hpp"
#include "lockstep/script/interpreter.hpp"

namespace lockstep::script {

/// Ends a script that was asked to stop. It is no Error, so nothing on the way takes it for a fault.
struct Stopped : std::exception {};

/// Decides when a script saves a checkpoint or stops, and takes it up again from one.
class Checkpointer {
 public:
  /// Takes the lock, and reads the checkpoint from which the script goes on, if there is one.
  explicit Checkpointer(const Settings& settings);

  /// Those given, with what the origin decides: the precision, the folders and the names of the logs.
  const Settings& settings() const { return settings_; }

  /// Null for a script that starts from its beginning.
  const Checkpoint* origin() const { return origin_.get(); }

  /// How many have begun.
  std::int64_t commands() const { return commands_; }

  Definitions& definitions() { return course_.definitions; }
  const ScriptTexts& texts() const { return course_.texts; }

  /// For a script that starts from its beginning, before its first command.
  void start(Session& session);

  /// Restores the origin in a new session, which has no log yet. What it returns finishes the command or the run that
  /// was under way, and is null if there was none.
  std::function<void()> resume(Session& session);

  // The interpreter and the runs call these, any of which may throw Stopped.
  void count_command() { ++commands_; }
  void carry_out(Session& session, std::span<const std::string> words, const Action& action);
  void in_run(Session& session, Reporter& run);

  /// For a minimisation or a rerun, which can only go back to their start.
  void in_long_command(Session& session);

  /// The next step at which a run must call in_run(). That is about ten times a second.
  std::int64_t next_call(std::int64_t step) const;

  /// Returns once a checkpoint is on the disk, from which the script repeats the present command or goes on after it.
  void save_now(Session& session, CoursePoint::Phase phase);

  /// Throws Stopped, and leaves the last checkpoint as it is, if a signal has come.
  void stop_if_signalled(Session& session);

  /// After the last output is closed.
  void finish(Session& session, std::optional<std::uint64_t> hash);

  /// For a branch that has come to its last point or step, or to the end of the script.
  std::shared_ptr<const Checkpoint> reached() const { return reached_; }

 private:
  using Clock = std::chrono::steady_clock;

  void take_origin_settings();
  void put_in_place(Session& session, std::optional<Restoration>& restoration);
  void open_logs(Session& session) const;
  void carry_out_extra_commands(Session& session);
  CoursePoint point_at(const Session& session, CoursePoint::Phase phase) const;
  std::string reason_to_stop(const CoursePoint& to_be_saved) const;
  bool is_due(const CoursePoint& point);
  bool ends_branch(const CoursePoint& point) const;
  void offer(Session& session, CoursePoint::Phase phase, const WorkInHand& work, bool is_wanted = false);
  io::Sections sections_at(Session& session, const WorkInHand& work);
  void save(Session& session, const CoursePoint& point, const WorkInHand& work, bool may_be_kept);
  [[noreturn]] void stop(Session& session, const std::string& reason);

  Settings settings_;
  std::optional<CheckpointStore> store_;
  std::shared_ptr<const Checkpoint> origin_;
  std::shared_ptr<const Checkpoint> reached_;
  std::vector<std::string> warnings_;
  Course course_;
  CheckpointHeading heading_;  // of the last that was saved
  CoursePoint first_point_;
  std::int64_t commands_ = 0;
  std::span<const std::string> command_;
  bool has_saved_atoms_ = false;
  Clock::time_point saved_at_ = Clock::now();
  std::optional<Clock::time_point> asked_to_stop_at_;

  // Of the last call of in_run().
  Clock::time_point called_at_;
  std::int64_t called_step_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace lockstep::script
