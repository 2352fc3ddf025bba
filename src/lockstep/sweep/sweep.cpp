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
#include "lockstep/script/check/checker.hpp"
#include "lockstep/sweep/outside_files.hpp"
#include "lockstep/sweep/script_check.hpp"
#include "lockstep/sweep/shares.hpp"
#include "lockstep/sweep/summary.hpp"

namespace lockstep::sweep {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// All that decides what the runs compute, and where they write.
struct Plan {
  script::Source source;  ///< read once, so that editing the file does not change the runs that wait
  script::Settings settings;
  std::vector<Axis> axes;
  std::vector<Combination> combinations;
  fs::path folder;

  script::Settings settings_of(const Combination& combination) const {
    script::Settings own = settings;
    own.screen_to_standard_output = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      own.variables.push_back({axes[axis].name, {combination.values[axis]}});
    }
    return own;
  }
};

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

void make_folders(const Plan& plan) {
  const auto refuse = [](const fs::path& folder, const std::error_code& error) {
    throw Error(fmt::format("cannot make the folder `{}`: {}; name another with --out", folder.string(),
                            error ? error.message() : "it is there already"));
  };
  std::error_code error;
  fs::create_directories(plan.folder, error);
  if (error) refuse(plan.folder, error);
  if (!fs::is_empty(plan.folder)) {
    throw Error(
        fmt::format("the folder `{}` is not empty; remove it, or name another with --out", plan.folder.string()));
  }
  for (const Combination& combination : plan.combinations) {
    const fs::path folder = plan.folder / combination.folder;
    if (!fs::create_directory(folder, error)) refuse(folder, error);
  }
}

bool uses_gpu(const Options& options) {
  return options.device == Device::gpu || (options.device == Device::automatic && options.gpu < gpu_count());
}

/// Worker threads take the runs in order. The calling thread reports them, so that no run waits for the screen.
class Runner {
 public:
  explicit Runner(const Plan& plan) : plan_(plan), outside_files_(plan.folder), outcomes_(plan.combinations.size()) {}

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
    for (std::size_t reported = 0; reported < outcomes_.size();) {
      for (auto& [run, outcome] : wait_for_news()) {
        screen.write(describe_run(plan_.combinations[run], outcome));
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

  void save() const { save_summary(summary_path(), plan_.axes, plan_.combinations, outcomes_); }

  /// Gathers for a moment, since the whole summary is written anew each time.
  News wait_for_news() {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return !news_.empty(); });
    has_news_.wait_for(lock, std::chrono::milliseconds(250), [&] { return ended_ == outcomes_.size(); });
    return std::exchange(news_, {});
  }

  void work() {
    for (std::size_t run = next_++; run < plan_.combinations.size(); run = next_++) {
      Outcome outcome = run_one(plan_.combinations[run]);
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
      if (const script::WorkDone& work = interpreter.work_done(); work.atom_steps > 0) {
        outcome.atom_steps = work.atom_steps;
        outcome.last_run_began = seconds_at(work.last_run_began);
        outcome.last_run_ended = seconds_at(work.last_run_ended);
      }
      const int status = interpreter.quit_status().value_or(0);
      if (status != 0) throw Error(fmt::format("the script quit with status {}", status));
      outcome.status = Outcome::Status::ok;
    } catch (const std::exception& error) {
      outcome.status = Outcome::Status::failed;
      outcome.error = error.what();
    }
    outcome.ended = seconds_at(Clock::now());
    return outcome;
  }

  double seconds_at(Clock::time_point time) const { return std::chrono::duration<double>(time - began_).count(); }

  const Plan& plan_;
  Clock::time_point began_ = Clock::now();
  OutsideFiles outside_files_;
  std::vector<Outcome> outcomes_;  ///< of the runs reported so far
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;  ///< for what follows
  std::condition_variable has_news_;
  News news_;
  std::size_t ended_ = 0;
};

}  // namespace

bool run_sweep(const std::string& script_path, const script::Settings& settings, const Request& request,
               io::OutputFile& screen) {
  Plan plan{script::read_source(io::LineReader(script_path)), settings, request.axes, combine(request.axes),
            request.folder};
  check_names(plan);
  refuse_if_no_run_can_start(plan);

  // With the driver's default of 8 queues, the streams of many runs wait behind each other.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread so far
  check_options(settings.options);
  const auto runs = static_cast<int>(plan.combinations.size());
  const Shares shares =
      share_machine(settings.options, runs, request.most_jobs, available_cores(), uses_gpu(settings.options));
  plan.settings.options = shares.options;
  make_folders(plan);

  screen.write(fmt::format("{} runs of {} in {}, {} at once on {}\n", runs, script_path, request.folder, shares.jobs,
                           shares.on_gpu ? fmt::format("GPU {}", shares.options.gpu) : "the CPU"));
  screen.flush();
  Runner runner(plan);
  const std::vector<Outcome> outcomes = runner.run_all(shares.jobs, screen);

  std::string failures;
  for (std::size_t run = 0; run < outcomes.size(); ++run) {
    if (outcomes[run].status != Outcome::Status::ok) failures += describe_run(plan.combinations[run], outcomes[run]);
  }
  screen.write(
      fmt::format("\n{}{}The summary is in {}\n", failures, describe_totals(outcomes), runner.summary_path().string()));
  return failures.empty();
}

}  // namespace lockstep::sweep
