#include "lockstep/cli/branches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/checkpoint/signals.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;
using script::Checkpoint;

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

void enter_directory_of(const Checkpoint& checkpoint, std::initializer_list<std::string*> paths) {
  const std::string directory = checkpoint.directory();
  for (std::string* const path : paths) {
    if (path->empty() || fs::path(*path).is_absolute()) continue;
    *path = fs::proximate(fs::absolute(*path).parent_path(), directory) / fs::path(*path).filename();
    *path = fs::path(*path).lexically_normal();
  }
  fs::current_path(directory);
}

io::FilePlaces fresh_places(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the folder `{}`: {}", folder, error.message()));
  if (!fs::is_empty(folder))
    throw Error(fmt::format("the folder `{}` is not empty; remove it, or name another with --out", folder));
  return {folder, nullptr};
}

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "lockstep-XXXXXX") {
  if (mkdtemp(path_.data()) != nullptr) return;
  throw Error(fmt::format("cannot make `{}`: {}; set TMPDIR", path_, std::generic_category().message(errno)));
}

ScratchFolder::~ScratchFolder() {
  std::error_code stays;
  fs::remove_all(path_, stays);
}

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

}  // namespace lockstep::cli
