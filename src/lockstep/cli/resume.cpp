#include <fmt/core.h>

#include <filesystem>

#include "lockstep/cli/branches.hpp"
#include "lockstep/cli/checkpoints.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/signals.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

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

}  // namespace lockstep::cli
