#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lockstep/cli/branches.hpp"
#include "lockstep/cli/checkpoints.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/difference.hpp"
#include "lockstep/script/checkpoint/signals.hpp"

namespace lockstep::cli {
namespace {

using script::Checkpoint;

/// Leaves out the sections that hold paths, readings of the clock, or what a script has made of those.
io::Sections state_in(io::Sections sections) {
  for (const char* const name : {"definitions", "engine", "run", "script", "variables", "workspace"})
    sections.erase(name);
  return sections;
}

/// What is wrong, or nothing if the bits agree.
std::optional<std::string> fault_of_stretch(const std::string& first, const std::string& second,
                                            const script::Settings& settings) {
  constexpr std::size_t kMostLines = 3;
  try {
    const SharedCheckpoint origin = std::make_shared<Checkpoint>(script::read_checkpoint(first));
    const Checkpoint expected = script::read_checkpoint(second);
    const ScratchFolder scratch;
    script::Branching branching;
    branching.origin = origin;
    branching.last_point = expected.heading.point;
    const SharedCheckpoint found = run_branch(silenced(settings), fresh_places(scratch.path()), branching);
    std::vector<std::string> lines{"the script takes another course"};
    if (found->heading.point == expected.heading.point)
      lines = script::describe_differences(state_in(expected.sections), state_in(found->sections));
    if (lines.empty()) return std::nullopt;
    lines.resize(std::min(lines.size(), kMostLines));
    if (const std::optional<std::string> reason = origin->numerics_warning()) lines.push_back(*reason);
    return fmt::format("the bits DIFFER\n  {}", fmt::join(lines, "\n  "));
  } catch (const Error& error) {
    if (!script::stop_signal().empty()) throw;
    return fmt::format("NOT CHECKED: {}", error.what());
  }
}

}  // namespace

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

}  // namespace lockstep::cli
