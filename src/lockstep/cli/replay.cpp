#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/cli/branches.hpp"
#include "lockstep/cli/checkpoints.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/signals.hpp"

namespace lockstep::cli {
namespace {

using script::Checkpoint;

script::Source extra_commands_of(const CheckpointRequest& request) {
  script::Source source{"--add", {}};
  if (!request.extra_script.empty()) source = script::read_source(io::LineReader(request.extra_script));
  for (const std::string& line : request.extra_lines) source.statements.push_back({line, source.statements.size() + 1});
  return source;
}

/// Ends the series where `reset_timestep` turned the step back, after the stage that came nearest to the step.
void drop_shorter_stages(std::vector<script::KeptCheckpoint>& series, std::int64_t step) {
  std::size_t count = series.size();
  std::int64_t nearest = 0;
  for (std::size_t next = 1; next < series.size(); ++next) {
    const std::int64_t reached = std::min(series[next - 1].step, step);
    if (series[next].step >= series[next - 1].step || reached < nearest) continue;
    nearest = reached;
    count = next;
  }
  series.resize(count);
}

/// The latest before the stretch, unless the user has named another than the run's latest.
SharedCheckpoint origin_of_replay(const std::string& path, const SharedCheckpoint& named, std::int64_t latest_step,
                                  std::int64_t to) {
  const bool is_chosen = script::latest_path_of(*named) != path;
  if (is_chosen && named->heading.point.step <= latest_step && !named->is_finished()) return named;
  std::vector<script::KeptCheckpoint> series = series_of(script::latest_path_of(*named));
  if (named->is_finished() && named->heading.point.step < to) drop_shorter_stages(series, to);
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
  detailed.origin = origin_of_replay(path, std::exchange(named, nullptr), latest_step, *request.to);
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
