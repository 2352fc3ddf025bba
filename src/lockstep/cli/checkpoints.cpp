#include "lockstep/cli/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/checkpoint/signals.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using script::Checkpoint;
using SharedCheckpoint = std::shared_ptr<const Checkpoint>;

void say(std::string_view text) {
  io::OutputFile screen = io::OutputFile::standard_output();
  screen.write(text);
  screen.flush();
}

std::shared_ptr<Checkpoint> read_latest(const std::string& path, bool warns) {
  std::vector<std::string> warnings;
  auto checkpoint = std::make_shared<Checkpoint>(script::read_latest_checkpoint(path, warnings));
  for (const std::string& warning : warnings) {
    if (warns) say("WARNING: " + warning + '\n');
  }
  return checkpoint;
}

/// Goes to where the run's relative paths start. The paths that are given then lead to the same files as before.
void enter_directory_of(const Checkpoint& checkpoint, std::initializer_list<std::string*> paths) {
  const std::string directory = checkpoint.directory();
  for (std::string* const path : paths) {
    if (path->empty() || fs::path(*path).is_absolute()) continue;
    *path = fs::proximate(fs::absolute(*path).parent_path(), directory) / fs::path(*path).filename();
    *path = fs::path(*path).lexically_normal();
  }
  fs::current_path(directory);
}

/// The folder is new or empty, so that nothing is overwritten.
io::FilePlaces fresh_places(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the folder `{}`: {}", folder, error.message()));
  if (!fs::is_empty(folder))
    throw Error(fmt::format("the folder `{}` is not empty; remove it, or name another with --out", folder));
  return {folder, nullptr};
}

class ScratchFolder {
 public:
  ScratchFolder() : path_(fs::temp_directory_path() / "lockstep-XXXXXX") {
    if (mkdtemp(path_.data()) != nullptr) return;
    throw Error(fmt::format("cannot make `{}`: {}; set TMPDIR", path_, std::generic_category().message(errno)));
  }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  ~ScratchFolder() {
    std::error_code stays;
    fs::remove_all(path_, stays);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Runs a branch that writes no checkpoints, and gives the state at which it ends.
SharedCheckpoint run_branch(script::Settings settings, io::FilePlaces places, script::Branching branching) {
  settings.files = std::move(places);
  settings.checkpoints = {};
  settings.checkpoints.branching = std::move(branching);
  script::Interpreter interpreter(settings);
  interpreter.run({});
  interpreter.finish();
  SharedCheckpoint reached = interpreter.checkpointer()->reached();
  if (!reached) throw Error(fmt::format("stopped by {}", script::stop_signal()));
  return reached;
}

script::Settings silenced(script::Settings settings) {
  settings.screen_path.clear();
  settings.screen_to_standard_output = false;
  return settings;
}

/// The checkpoints of its run that are still there, oldest first. One that is not kept may have been replaced since.
std::vector<script::KeptCheckpoint> series_of(const std::string& latest_path) {
  std::vector<script::KeptCheckpoint> series = script::kept_checkpoints(latest_path);
  for (const std::string& path : {latest_path + ".previous", latest_path}) {
    try {
      if (!fs::exists(path)) continue;
      const script::CheckpointHeading heading = script::read_checkpoint(path).heading;
      if (std::ranges::count(series, heading.serial, &script::KeptCheckpoint::serial) == 0)
        series.push_back({heading.serial, heading.point.step, path});
    } catch (const Error& error) {
      say(fmt::format("WARNING: {}\n", error.what()));
    }
  }
  std::ranges::sort(series, {}, &script::KeptCheckpoint::serial);
  return series;
}

/// What is wrong, or nothing if the bits agree.
std::optional<std::string> fault_of_stretch(const std::string& first, const std::string& second,
                                            const script::Settings& settings) {
  try {
    const SharedCheckpoint origin = std::make_shared<Checkpoint>(script::read_checkpoint(first));
    const Checkpoint expected = script::read_checkpoint(second);
    const ScratchFolder scratch;
    script::Branching branching;
    branching.origin = origin;
    branching.last_point = expected.heading.point;
    const SharedCheckpoint found = run_branch(silenced(settings), fresh_places(scratch.path()), branching);
    const std::optional<std::string> section = found->heading.point == expected.heading.point
                                                   ? script::first_difference(expected.sections, found->sections)
                                                   : "script";
    if (!section) return std::nullopt;
    const std::optional<std::string> reason = origin->numerics_warning();
    return fmt::format("the bits DIFFER, first in section `{}`{}", *section, reason ? "; " + *reason : "");
  } catch (const Error& error) {
    if (!script::stop_signal().empty()) throw;
    return fmt::format("NOT CHECKED: {}", error.what());
  }
}

script::Source extra_commands_of(const CheckpointRequest& request) {
  script::Source source{"--add", {}};
  if (!request.extra_script.empty()) source = script::read_source(io::LineReader(request.extra_script));
  for (const std::string& line : request.extra_lines) source.statements.push_back({line, source.statements.size() + 1});
  return source;
}

/// The latest before the stretch, unless the user has named another than the run's latest.
SharedCheckpoint origin_of_replay(const std::string& path, const SharedCheckpoint& named, std::int64_t latest_step) {
  const bool is_chosen = script::latest_path_of(*named) != path;
  if (is_chosen && named->heading.point.step <= latest_step && !named->is_finished()) return named;
  const std::vector<script::KeptCheckpoint> series = series_of(script::latest_path_of(*named));
  for (auto one = series.rbegin(); one != series.rend(); ++one) {
    try {
      if (one->step > latest_step) continue;
      auto checkpoint = std::make_shared<Checkpoint>(script::read_checkpoint(one->path));
      if (!checkpoint->is_finished()) return checkpoint;
    } catch (const Error& error) {
      say(fmt::format("WARNING: {}\n", error.what()));
    }
  }
  throw Error(fmt::format("no checkpoint of `{}` is from step {} or before; --keep-checkpoints keeps them all", path,
                          latest_step));
}

}  // namespace

double parse_duration(std::string_view text, std::string_view flag) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array<double, 4> kSeconds{1, 60, 3600, 86400};
  constexpr double kLongest = 1e9;
  std::string_view rest = text;
  double unit = 1;
  if (const std::size_t index = rest.empty() ? kUnits.size() : kUnits.find(rest.back()); index < kUnits.size()) {
    unit = kSeconds.at(index);
    rest.remove_suffix(1);
  }
  const auto colons = std::ranges::count(rest, ':');
  bool is_sound = colons == 0 || (colons <= 2 && rest == text);
  double seconds = 0;
  for (auto field = colons; field >= 0; --field) {
    const double number = io::parse_real(rest.substr(0, rest.find(':'))).value_or(-1);
    is_sound &= number >= 0;
    seconds = 60 * seconds + number * unit;
    rest.remove_prefix(rest.find(':') + 1);
  }
  if (is_sound && seconds > 0 && seconds <= kLongest) return seconds;
  throw Error(fmt::format("{} takes a time such as 90s, 10m, 2h, 1d or 1:30:00, not `{}`", flag, io::excerpt(text)));
}

script::CheckpointInterval parse_interval(std::string_view text) {
  constexpr std::string_view kFlag = "--checkpoint-every";
  if (io::parse_real(text))
    return {.steps = io::to_integer(text, "the steps of --checkpoint-every", 1, 1'000'000'000'000'000)};
  return {.seconds = parse_duration(text, kFlag)};
}

int exit_status_of(script::Interpreter& interpreter) {
  interpreter.finish();
  return interpreter.was_stopped() ? script::kStoppedStatus : interpreter.quit_status().value_or(0);
}

int exit_status_of(sweep::Ending ending, io::OutputFile& screen) {
  screen.close();
  return ending == sweep::Ending::stopped ? script::kStoppedStatus : ending == sweep::Ending::all_ok ? 0 : 1;
}

void require_one_run(const std::string& path, const io::Sections& checkpoint) {
  if (!sweep::is_sweep(checkpoint)) return;
  throw Error(
      fmt::format("`{}` is the checkpoint of a sweep; name that of one run, which is in the run's folder", path));
}

int resume(const CheckpointRequest& request, script::Settings settings) {
  if (request.seed && request.folder.empty())
    throw Error("--reseed needs a folder for the new run's files; name one with --out");
  script::stop_on_signals();
  std::string path = request.path;
  std::string folder = request.folder;
  auto named = read_latest(path, !folder.empty());
  enter_directory_of(*named, {&path, &named->path, &folder, &settings.screen_path});
  const std::string latest = script::latest_path_of(*named);
  script::CheckpointSettings& checkpoints = settings.checkpoints;
  if (folder.empty()) {
    if (latest != path) {
      throw Error(
          fmt::format("`{}` is an earlier checkpoint, and the run's files have gone past it; go on from it in "
                      "another folder with --out, or resume `{}`",
                      path, latest));
    }
    checkpoints.path = path;
    checkpoints.resumes = true;
    if (sweep::is_sweep(named->sections)) {
      io::OutputFile screen = io::OutputFile::standard_output();
      return exit_status_of(sweep::resume_sweep(settings, screen), screen);
    }
  } else {
    require_one_run(path, named->sections);
    if (named->is_finished())
      throw Error(fmt::format("the run of `{}` has finished; name an earlier checkpoint to branch from", path));
    settings.files = fresh_places(folder);
    checkpoints.path = fs::path(folder) / fs::path(latest).filename();
    checkpoints.branching.origin = named;
    checkpoints.branching.seed = request.seed;
  }
  named.reset();
  script::Interpreter interpreter(settings);
  interpreter.run({});
  return exit_status_of(interpreter);
}

int verify(const CheckpointRequest& request, const script::Settings& settings) {
  script::stop_on_signals();
  std::string path = request.path;
  auto named = read_latest(path, false);
  require_one_run(path, named->sections);
  const bool is_one_stretch = named->path == path && script::latest_path_of(*named) != path;
  enter_directory_of(*named, {&named->path});
  const std::vector<script::KeptCheckpoint> series = series_of(script::latest_path_of(*named));
  const std::int64_t named_serial = std::exchange(named, nullptr)->heading.serial;
  int stretches = 0;
  int faults = 0;
  for (std::size_t index = 1; index < series.size(); ++index) {
    const script::KeptCheckpoint& first = series[index - 1];
    const script::KeptCheckpoint& second = series[index];
    if (is_one_stretch && first.serial != named_serial) continue;
    if (first.step < request.from.value_or(first.step) || second.step > request.to.value_or(second.step)) continue;
    const std::optional<std::string> fault = fault_of_stretch(first.path, second.path, settings);
    say(fmt::format("Steps {} to {} ({}): {}\n", first.step, second.step, second.path,
                    fault.value_or("the bits agree")));
    ++stretches;
    faults += fault ? 1 : 0;
  }
  if (stretches == 0) {
    throw Error(fmt::format("there are no two checkpoints of `{}` to rerun between; --keep-checkpoints keeps them all",
                            request.path));
  }
  say(fmt::format("{} of {} stretches agree\n", stretches - faults, stretches));
  return faults == 0 ? 0 : 1;
}

int replay(const CheckpointRequest& request, const script::Settings& settings) {
  if (!request.to) throw Error("a replay needs its last step; name it with --to");
  if (request.from > request.to) throw Error("--from comes after --to");
  script::stop_on_signals();
  script::Branching detailed;
  detailed.extra_commands = extra_commands_of(request);
  detailed.last_step = request.to;
  std::string path = request.path;
  std::string folder = request.folder.empty() ? "replay" : request.folder;
  auto named = read_latest(path, false);
  require_one_run(path, named->sections);
  enter_directory_of(*named, {&path, &named->path, &folder});
  const std::int64_t latest_step = request.from.value_or(std::max<std::int64_t>(*request.to - 1, 0));
  detailed.origin = origin_of_replay(path, std::exchange(named, nullptr), latest_step);
  const io::FilePlaces places = fresh_places(folder);

  const auto require_step = [](const SharedCheckpoint& reached, std::optional<std::int64_t> step) {
    if (!reached->is_finished()) return;
    throw Error(fmt::format("the script ended at step {}, and no `run` came to {}", reached->heading.point.step,
                            step ? fmt::format("step {}", *step) : "pass"));
  };
  // What the script writes on the way to the first step, it may read later.
  const ScratchFolder scratch;
  script::Branching approach;
  approach.origin = detailed.origin;
  approach.last_step = request.from;
  approach.stops_in_next_run = !request.from;
  detailed.origin = run_branch(silenced(settings), fresh_places(scratch.path()), approach);
  require_step(detailed.origin, request.from);
  require_step(run_branch(settings, places, detailed), request.to);
  say(fmt::format("Replayed steps {} to {} into {}\n", detailed.origin->heading.point.step, *request.to,
                  request.folder.empty() ? "replay" : request.folder));
  return 0;
}

}  // namespace lockstep::cli
