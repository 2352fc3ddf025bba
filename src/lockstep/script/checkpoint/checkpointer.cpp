#include "lockstep/script/checkpoint/checkpointer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "lockstep/script/checkpoint/program_receipt.hpp"
#include "lockstep/script/checkpoint/signals.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Phase = CoursePoint::Phase;

double seconds_since(std::chrono::steady_clock::time_point then) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - then).count();
}

}  // namespace

Checkpointer::Checkpointer(const Settings& settings)
    : settings_(settings), origin_(settings.checkpoints.branching.origin) {
  namespace fs = std::filesystem;
  const CheckpointSettings& wanted = settings_.checkpoints;
  for (const std::string& output : {settings.log_path, settings.screen_path}) {
    if (!output.empty() && fs::path(output).lexically_normal() == fs::path(wanted.path).lexically_normal())
      throw Error(fmt::format("`{}` is both the checkpoint and a log; name another file", output));
  }
  if (!wanted.path.empty()) store_.emplace(wanted.path);
  if (store_ && has_checkpoint(wanted.path)) {
    if (!wanted.resumes || origin_) refuse_taken_path(wanted.path);
    origin_ = std::make_shared<Checkpoint>(read_latest_checkpoint(wanted.path, warnings_));
  }
  if (store_ && !has_checkpoint(wanted.path) && !kept_checkpoints(wanted.path).empty()) {
    throw Error(
        fmt::format("another run has left checkpoints as `{}.*`; move them, or name another file", wanted.path));
  }
  if (origin_) take_origin_settings();

  const io::FilePlaces& files = settings_.files;
  heading_.precision = settings_.options.precision;
  heading_.directory = fs::current_path();
  heading_.output_folder = files.folder();
  heading_.is_confined = files.is_confined();
  heading_.inherited_folders = files.inherited_folders;
  heading_.log_path = settings_.log_path;
  heading_.thermo_csv_path = settings_.thermo_csv_path;
  heading_.allows_programs = settings_.allows_programs;
  heading_.interval = wanted.interval.value_or(heading_.interval);
  heading_.keeps_all |= wanted.keeps_all;
  if (!store_) return;
  heading_.path = fs::canonical(fs::absolute(wanted.path).parent_path()) / fs::path(wanted.path).filename();
  settings_.files.ledger = std::make_shared<io::Ledger>(store_->undo_folder(), files.folder());
}

void Checkpointer::start(Session& session) {
  if (!store_ || heading_.serial > 0) return;
  discard_receipt(store_->path());
  save(session, point_at(session, Phase::after_command), {}, true);
  store_->wait();
}

CoursePoint Checkpointer::point_at(const Session& session, Phase phase) const {
  return {commands_, phase, session.workspace.simulation.step()};
}

void Checkpointer::carry_out(Session& session, std::span<const std::string> words, const Action& action) {
  command_ = words;
  // A run saves at its first step.
  if (words[0] != "run") offer(session, Phase::before_command, {.command = words});
  course_.definitions.carry_out(session, words, action);
}

void Checkpointer::in_run(Session& session, Reporter& run) {
  constexpr double kSecondsBetweenCalls = 0.1;
  const std::int64_t step = session.workspace.simulation.step();
  if (step == session.workspace.progress.first) {
    // Steps may now be much slower than in the last run.
    stride_ = std::clamp<std::int64_t>(stride_ / 64, 1, 64);
  } else if (step > called_step_) {
    const double rate = static_cast<double>(step - called_step_) / std::max(seconds_since(called_at_), 1e-9);
    stride_ = static_cast<std::int64_t>(std::clamp(rate * kSecondsBetweenCalls, 1.0, 4 * static_cast<double>(stride_)));
  }
  offer(session, Phase::in_run, {.run = &run});
  called_step_ = step;
  called_at_ = Clock::now();
}

std::int64_t Checkpointer::next_call(std::int64_t step) const {
  const Branching& branching = settings_.checkpoints.branching;
  std::int64_t next = step + stride_;
  if (store_ && heading_.interval.steps > 0) next = std::min(next, next_multiple(step, heading_.interval.steps));
  const std::int64_t last = branching.last_point ? branching.last_point->step : branching.last_step.value_or(0);
  return last > step ? std::min(next, last) : next;
}

void Checkpointer::in_long_command(Session& session) {
  constexpr double kSecondsToFinish = 1;
  const std::string reason = reason_to_stop(heading_.point);
  if (reason.empty()) return;
  if (!asked_to_stop_at_) asked_to_stop_at_ = Clock::now();
  if (seconds_since(*asked_to_stop_at_) > kSecondsToFinish) stop(session, reason);
}

void Checkpointer::save_now(Session& session, Phase phase) {
  offer(session, phase, {.command = phase == Phase::before_command ? command_ : std::span<const std::string>()}, true);
  if (store_) store_->wait();
}

void Checkpointer::stop_if_signalled(Session& session) {
  if (!stop_signal().empty()) stop(session, std::string(stop_signal()));
}

/// The deadline waits for some progress to be saved, or a job that resumes itself might do so for ever.
std::string Checkpointer::reason_to_stop(const CoursePoint& to_be_saved) const {
  if (!stop_signal().empty()) return std::string(stop_signal());
  const auto& deadline = settings_.checkpoints.deadline;
  return deadline && to_be_saved > first_point_ && Clock::now() >= *deadline ? "--max-time" : "";
}

bool Checkpointer::is_due(const CoursePoint& point) {
  const bool is_writing = store_->is_writing();
  const std::int64_t saved_step = heading_.point.step;
  // After these a resumed run needs no data file, and a replay finds steps whose numbers come a second time.
  if (point.phase == Phase::in_run && (!has_saved_atoms_ || point.step < saved_step)) return true;
  const auto [steps, seconds] = heading_.interval;
  if (steps == 0) return !is_writing && seconds_since(saved_at_) >= seconds;
  return point.step / steps > saved_step / steps;
}

bool Checkpointer::ends_branch(const CoursePoint& point) const {
  const Branching& branching = settings_.checkpoints.branching;
  if (branching.last_point) return point >= *branching.last_point;
  return point.phase == Phase::in_run && (branching.stops_in_next_run || point.step == branching.last_step);
}

void Checkpointer::offer(Session& session, Phase phase, const WorkInHand& work, bool is_wanted) {
  // The most that a stop in a minimisation or a rerun may cost, beyond that command's own time.
  constexpr double kSecondsAtRisk = 30;
  const CoursePoint point = point_at(session, phase);
  if (ends_branch(point)) {
    heading_.point = point;
    reached_ = std::make_shared<Checkpoint>(make_checkpoint(origin_->path, sections_at(session, work)));
    throw Stopped();
  }
  const std::string reason = reason_to_stop(point);
  if (store_) {
    const bool may_be_long = !work.command.empty() && (work.command[0] == "minimize" || work.command[0] == "rerun");
    is_wanted |= !reason.empty() || (may_be_long && (!has_saved_atoms_ || seconds_since(saved_at_) > kSecondsAtRisk));
    const bool is_on_schedule = is_due(point);
    if ((is_wanted || is_on_schedule) && point != heading_.point)
      save(session, point, work, is_on_schedule || !reason.empty());
  }
  if (!reason.empty()) stop(session, reason);
}

io::Sections Checkpointer::sections_at(Session& session, const WorkInHand& work) {
  session.workspace.outputs.end(session);
  session.log.flush();
  io::Sections sections = take_snapshot(session, course_, work);
  put_heading(heading_, sections);
  return sections;
}

void Checkpointer::save(Session& session, const CoursePoint& point, const WorkInHand& work, bool may_be_kept) {
  store_->wait();
  heading_.point = point;
  heading_.atom_steps = session.work_done.atom_steps;
  heading_.is_kept = heading_.keeps_all && may_be_kept;
  ++heading_.serial;
  io::Sections sections = sections_at(session, work);
  io::Ledger::Snapshot files = session.files.ledger->snapshot();
  sections["files"] = std::move(files.bytes);
  store_->write(heading_, std::move(sections), std::move(files));
  has_saved_atoms_ = !session.workspace.definition().atoms.empty();
  saved_at_ = Clock::now();
}

void Checkpointer::stop(Session& session, const std::string& reason) {
  if (store_) {
    store_->wait();
    session.log.write(fmt::format("Stopped by {}. `lockstep resume {}` goes on from step {}.\n", reason, store_->path(),
                                  heading_.point.step));
  }
  throw Stopped();
}

void Checkpointer::finish(Session& session, std::optional<std::uint64_t> hash) {
  heading_.hash = hash;
  heading_.quit_status = session.quit_status;
  const CoursePoint end = point_at(session, Phase::finished);
  if (store_) {
    save(session, end, {}, true);
    store_->wait();
    discard_receipt(store_->path());
  } else {
    heading_.point = end;
    reached_ = std::make_shared<Checkpoint>(make_checkpoint(origin_->path, sections_at(session, {})));
  }
}

}  // namespace lockstep::script
