// The run loop: it advances the simulation from one output to the next.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/fixes/integrators.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

void run(Session& session, const RunRequest& request) {
  Workspace& workspace = session.workspace;
  Simulation& simulation = workspace.simulation;
  workspace.require_box();
  const std::int64_t first = simulation.step();
  const std::int64_t last = first + request.steps;
  const RunSpan span{
      first, last, request.start.value_or(first), request.stop.value_or(last), false, request.with_summary};
  if (span.start > first || span.stop < last) {
    throw Error(fmt::format("`start` and `stop` must enclose the run, which goes from step {} to {}", first, last));
  }
  if (session.rehearsal != nullptr) return session.rehearsal->run(span);
  if (const System& system = workspace.definition(); !system.bonds.empty() && system.force_field.bond.style.empty()) {
    session.log.warn("there are bonds but no `bond_style`, so they pull on nothing; `special_bonds` still applies");
  }
  simulation.stow();
  Reporter reporter(session, span);
  if (last > first) warn_of_integrators(session);
  const bool has_changed = !simulation.has_forces();
  workspace.begin_run(span.start, span.stop);
  workspace.safety_net.begin_run(session, span, has_changed);
  reporter.begin("Verlet run");
  reporter.run_to_end();
}

struct Interruptions {
  std::int64_t every = 0;
  std::vector<std::string> commands;
};

Interruptions parse_every(Arguments& arguments) {
  Interruptions interruptions{arguments.steps("the length of each part", 1), {}};
  if (arguments.accept("NULL")) return interruptions;
  do {
    interruptions.commands.push_back(arguments.word("a command in quotes, or NULL,"));
  } while (!arguments.empty());
  return interruptions;
}

Action parse_run(Arguments& arguments) {
  RunRequest request;
  request.steps = arguments.steps("the number of steps");
  bool upto = false;
  Interruptions interruptions;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"upto", "start", "stop", "pre", "post", "every"});
    if (keyword == "upto") upto = true;
    if (keyword == "start") request.start = arguments.steps("the first step");
    if (keyword == "stop") request.stop = arguments.steps("the last step");
    if (keyword == "post") request.with_summary = arguments.yes_or_no(keyword);
    if (keyword == "every") interruptions = parse_every(arguments);
    // The simulation knows by itself whether anything needs setting up again.
    if (keyword == "pre") arguments.yes_or_no(keyword);
  }
  return [=](Session& session) {
    RunRequest whole = request;
    const std::int64_t now = session.workspace.simulation.step();
    if (upto) whole.steps -= now;
    if (whole.steps < 0) throw Error(fmt::format("step {} has passed; this is step {}", request.steps, now));
    if (interruptions.every > 0) return session.flow.enter_run(whole, interruptions.every, interruptions.commands);
    run_dynamics(session, whole);
  };
}

Action parse_run_style(Arguments& arguments) {
  arguments.index_among("run style", {"verlet"}, true);
  return [](Session& /*session*/) {};
}

/// `off`, `unlimited`, seconds, MM:SS or H:MM:SS.
std::optional<double> parse_time_limit(Arguments& arguments) {
  if (arguments.accept("off") || arguments.accept("unlimited")) return std::nullopt;
  std::string text = arguments.word("the time limit");
  std::ranges::replace(text, ':', ' ');
  const std::vector<std::string> fields = split_into_words(text);
  Arguments numbers(fields, "timer timeout off|[[H:]MM:]SS");
  double seconds = numbers.real("the time limit");
  for (int field = 1; field < 3 && !numbers.empty(); ++field)
    seconds = 60 * seconds + numbers.non_negative("the time limit");
  numbers.finish();
  return seconds < 0 ? std::nullopt : std::optional(seconds);
}

Action parse_timer(Arguments& arguments) {
  bool sets_limit = false;
  std::optional<double> limit;
  while (!arguments.empty()) {
    const std::string_view keyword =
        arguments.keyword({"off", "loop", "normal", "full", "sync", "nosync", "timeout", "every"});
    if (keyword == "every") arguments.count("the interval");
    if (keyword != "timeout") continue;
    sets_limit = true;
    limit = parse_time_limit(arguments);
  }
  return [=](Session& session) {
    if (sets_limit) session.timer.set_limit(limit);
  };
}

Action parse_timestep(Arguments& arguments) {
  return [timestep = arguments.non_negative("the time step")](Session& session) {
    session.workspace.set_timestep(timestep);
  };
}

Action parse_reset_timestep(Arguments& arguments) {
  const std::int64_t step = arguments.steps("the step");
  const auto time = arguments.accept("time") ? std::optional(arguments.real("the time")) : std::nullopt;
  return [=](Session& session) {
    session.reset_step(step);
    if (time) session.workspace.set_time(*time);
  };
}

constexpr Command kRunCommands[] = {
    {"run", "N [upto] [start STEP] [stop STEP] [pre yes|no] [post yes|no] [every M COMMAND...|NULL]", parse_run},
    {"run_style", "verlet", parse_run_style},
    {"timestep", "DT", parse_timestep},
    {"reset_timestep", "STEP [time TIME]", parse_reset_timestep},
    {"timer", "[off|loop|normal|full] [sync|nosync] [timeout off|[[H:]MM:]SS] [every N]", parse_timer},
};

}  // namespace

bool run_dynamics(Session& session, const RunRequest& request) {
  if (session.timer.has_expired()) return false;
  run(session, request);
  return true;
}

std::vector<Command> run_commands() { return joined(kRunCommands); }

}  // namespace lockstep::script
