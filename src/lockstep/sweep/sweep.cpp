#include "lockstep/sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "lockstep/engine/devices.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/leader.hpp"
#include "lockstep/script/check/checker.hpp"
#include "lockstep/script/checkpoint/signals.hpp"
#include "lockstep/sweep/outside_files.hpp"
#include "lockstep/sweep/script_check.hpp"
#include "lockstep/sweep/shares.hpp"
#include "lockstep/sweep/summary.hpp"
#include "lockstep/sweep/sweep_checkpoint.hpp"

namespace lockstep::sweep {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Status = Outcome::Status;

void check_names(const Plan& plan) {
  if (plan.axes.empty()) throw Error("a sweep needs something to vary, as in `--vary seed=1..32`");
  for (const Axis& axis : plan.axes) {
    for (const auto& [name, values] : plan.settings.variables) {
      if (name == axis.name) throw Error(fmt::format("both -var and --vary set `{}`; leave one out", name));
    }
    require_index_variable(plan.source, axis.name);
  }
}

/// A slip in the script then costs one message, and leaves no folder to remove.
void refuse_if_no_run_can_start(const Plan& plan) {
  std::string first_fault;
  for (const Combination& combination : plan.combinations) {
    script::Settings settings = plan.settings_of(combination);
    settings.files = io::FilePlaces(plan.folder / combination.folder, [](const std::string& /*path*/) {});
    const std::string faults =
        script::list_faults(script::check_script(plan.source, settings, script::Thoroughness::quick));
    if (faults.empty()) return;
    if (first_fault.empty()) first_fault = faults;
  }
  throw Error(first_fault);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) return;
  throw Error(
      fmt::format("cannot make the folder `{}`: {}; name another with --out", folder.string(), error.message()));
}

/// It may hold what a sweep that was killed before its first checkpoint has left of that.
void require_empty_folder(const Plan& plan) {
  const std::string& checkpoint = plan.settings.checkpoints.path;
  const std::string own_start = fs::path(checkpoint).filename().string() + '.';
  for (const fs::directory_entry& entry : fs::directory_iterator(plan.folder)) {
    if (!checkpoint.empty() && entry.path().filename().string().starts_with(own_start)) continue;
    throw Error(
        fmt::format("the folder `{}` is not empty; remove it, or name another with --out", plan.folder.string()));
  }
}

void refuse_ranks() {
  if (parallel::rank_count() > 1) throw Error("a sweep runs in one process, so start it without mpirun");
}

bool uses_gpu(const Options& options) {
  return options.device == Device::gpu || (options.device == Device::automatic && options.gpu < gpu_count());
}

/// Worker threads take the runs in order. The calling thread reports them, so that no run waits for the screen.
class Runner {
 public:
  /// A run that has failed is tried again, since a full disk may have been the cause. The clock goes on from the last.
  Runner(const Plan& plan, Progress progress, SweepCheckpoint* checkpoint)
      : plan_(plan),
        checkpoint_(checkpoint),
        outside_files_(plan.folder, std::move(progress.outside_files)),
        outcomes_(std::move(progress.outcomes)) {
    for (std::size_t run = 0; run < outcomes_.size(); ++run) {
      earlier_seconds_ = std::max(earlier_seconds_, outcomes_[run].ended);
      if (outcomes_[run].status == Status::ok) continue;
      outcomes_[run] = {};
      waiting_.push_back(run);
    }
  }

  std::vector<Outcome> run_all(int jobs, io::OutputFile& screen) {
    save();
    std::vector<std::jthread> workers;
    workers.reserve(jobs);
    try {
      while (std::ssize(workers) < jobs) workers.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      // The threads that did start take every run, or else this one does.
      if (workers.empty()) work();
    }
    for (std::size_t reported = 0; reported < waiting_.size();) {
      for (auto& [run, outcome] : wait_for_news()) {
        if (outcome.status != Status::unfinished) screen.write(describe_run(plan_.combinations[run], outcome));
        outcomes_[run] = std::move(outcome);
        ++reported;
      }
      save();
      screen.flush();
    }
    return outcomes_;
  }

  fs::path summary_path() const { return plan_.folder / "summary.tsv"; }

 private:
  using News = std::vector<std::pair<std::size_t, Outcome>>;

  void save() {
    if (checkpoint_ != nullptr) checkpoint_->save(plan_, {outcomes_, outside_files_.owners()});
    save_summary(summary_path(), plan_.axes, plan_.combinations, outcomes_);
  }

  bool must_stop() const {
    const auto& deadline = plan_.settings.checkpoints.deadline;
    return checkpoint_ != nullptr && (!script::stop_signal().empty() || (deadline && Clock::now() >= *deadline));
  }

  /// Gathers for a moment, since the whole summary is written anew each time.
  News wait_for_news() {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return !news_.empty(); });
    has_news_.wait_for(lock, std::chrono::milliseconds(250), [&] { return ended_ == waiting_.size(); });
    return std::exchange(news_, {});
  }

  void work() {
    for (std::size_t turn = next_++; turn < waiting_.size(); turn = next_++) {
      const std::size_t run = waiting_[turn];
      Outcome outcome = must_stop() ? Outcome{} : run_one(plan_.combinations[run]);
      const std::scoped_lock lock(mutex_);
      news_.emplace_back(run, std::move(outcome));
      ++ended_;
      has_news_.notify_one();
    }
  }

  Outcome run_one(const Combination& combination) {
    Outcome outcome;
    outcome.began = seconds_at(Clock::now());
    try {
      script::Settings settings = plan_.settings_of(combination);
      settings.files = io::FilePlaces(plan_.folder / combination.folder,
                                      [&](const std::string& path) { outside_files_.claim(path, combination.folder); });
      script::Interpreter interpreter(settings);
      interpreter.run(plan_.source);
      outcome.hash = interpreter.finish();
      if (interpreter.was_stopped()) return {};
      const script::WorkDone& work = interpreter.work_done();
      outcome.atom_steps = work.atom_steps;
      if (work.atom_steps > 0 && work.last_run_ended > began_) {
        outcome.last_run_began = seconds_at(work.last_run_began);
        outcome.last_run_ended = seconds_at(work.last_run_ended);
      }
      const int status = interpreter.quit_status().value_or(0);
      if (status != 0) throw Error(fmt::format("the script quit with status {}", status));
      outcome.status = Status::ok;
    } catch (const std::exception& error) {
      outcome.status = Status::failed;
      outcome.error = cause_of(error);
    }
    outcome.ended = seconds_at(Clock::now());
    return outcome;
  }

  double seconds_at(Clock::time_point time) const {
    return earlier_seconds_ + std::chrono::duration<double>(time - began_).count();
  }

  const Plan& plan_;
  SweepCheckpoint* checkpoint_;  ///< or null
  Clock::time_point began_ = Clock::now();
  double earlier_seconds_ = 0;
  OutsideFiles outside_files_;
  std::vector<Outcome> outcomes_;     ///< of the runs reported so far
  std::vector<std::size_t> waiting_;  ///< the runs to make
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;  ///< for what follows
  std::condition_variable has_news_;
  News news_;
  std::size_t ended_ = 0;
};

/// Gives the plan its share of the device for each run.
Shares share_out(Plan& plan, std::size_t runs) {
  // With the driver's default of 8 queues, the streams of many runs wait behind each other.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread so far
  const Options& options = plan.settings.options;
  check_options(options);
  const Shares shares =
      share_machine(options, std::max(static_cast<int>(runs), 1), plan.most_jobs, available_cores(), uses_gpu(options));
  plan.settings.options = shares.options;
  return shares;
}

Ending carry_out(const Plan& plan, const Shares& shares, Progress progress, SweepCheckpoint* checkpoint,
                 io::OutputFile& screen) {
  for (const Combination& combination : plan.combinations) make_folder(plan.folder / combination.folder);
  screen.write(fmt::format("{} runs of {} in {}, {} at once on {}\n", plan.combinations.size(), plan.source.name,
                           plan.folder.string(), shares.jobs,
                           shares.on_gpu ? fmt::format("GPU {}", shares.options.gpu) : "the CPU"));
  screen.flush();

  Runner runner(plan, std::move(progress), checkpoint);
  const std::vector<Outcome> outcomes = runner.run_all(shares.jobs, screen);
  std::string failures;
  for (std::size_t run = 0; run < outcomes.size(); ++run) {
    if (outcomes[run].status == Status::failed) failures += describe_run(plan.combinations[run], outcomes[run]);
  }
  screen.write(
      fmt::format("\n{}{}The summary is in {}\n", failures, describe_totals(outcomes), runner.summary_path().string()));
  if (std::ranges::count(outcomes, Status::unfinished, &Outcome::status) == 0)
    return failures.empty() ? Ending::all_ok : Ending::some_failed;
  screen.write(fmt::format("Stopped. `lockstep resume {}` goes on.\n", plan.settings.checkpoints.path));
  return Ending::stopped;
}

}  // namespace

Ending run_sweep(const std::string& script_path, const script::Settings& settings, const Request& request,
                 io::OutputFile& screen) {
  refuse_ranks();
  Plan plan{script::read_source(io::LineReader(script_path)),
            settings,
            request.axes,
            combine(request.axes),
            request.folder,
            request.most_jobs};
  check_names(plan);
  refuse_if_no_run_can_start(plan);
  const Shares shares = share_out(plan, plan.combinations.size());
  const std::string& path = settings.checkpoints.path;
  if (!path.empty() && script::has_checkpoint(path)) script::refuse_taken_path(path);
  make_folder(plan.folder);
  require_empty_folder(plan);
  const Progress progress{std::vector<Outcome>(plan.combinations.size()), {}};
  if (path.empty()) return carry_out(plan, shares, progress, nullptr, screen);
  SweepCheckpoint checkpoint(path);
  checkpoint.save(plan, progress);
  return carry_out(plan, shares, progress, &checkpoint, screen);
}

Ending resume_sweep(const script::Settings& settings, io::OutputFile& screen) {
  refuse_ranks();
  SweepCheckpoint checkpoint(settings.checkpoints.path);
  Plan plan;
  plan.settings = settings;
  std::vector<std::string> warnings;
  Progress progress = checkpoint.load(plan, warnings);
  for (const std::string& warning : warnings) screen.write("WARNING: " + warning + '\n');
  for (std::size_t run = 0; run < plan.combinations.size(); ++run) {
    if (!fs::exists(plan.folder / plan.combinations[run].folder)) progress.outcomes[run] = {};
  }
  const std::size_t finished = std::ranges::count(progress.outcomes, Status::ok, &Outcome::status);
  screen.write(fmt::format("Going on from `{}`: {} of {} runs have finished\n", settings.checkpoints.path, finished,
                           plan.combinations.size()));
  const Shares shares = share_out(plan, plan.combinations.size() - finished);
  return carry_out(plan, shares, std::move(progress), &checkpoint, screen);
}

}  // namespace lockstep::sweep
