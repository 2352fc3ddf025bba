// The run loop: it advances the simulation from one output to the next.
#include <fmt/core.h>

#include <optional>
#include <vector>

#include "lockstep/script/fixes/integrators.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

struct RunRequest {
  std::int64_t steps = 0;
  bool upto = false;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  bool with_summary = true;
};

void run(Session& session, const RunRequest& request) {
  Workspace& workspace = session.workspace;
  Simulation& simulation = workspace.simulation;
  workspace.require_box();
  const std::int64_t first = simulation.step();
  const std::int64_t last = request.upto ? request.steps : first + request.steps;
  const RunSpan span{first, last, request.start.value_or(first), request.stop.value_or(last)};
  if (last < first) throw Error(fmt::format("step {} has passed; this is step {}", last, first));
  if (span.start > first || span.stop < last) {
    throw Error(fmt::format("`start` and `stop` must enclose the run, which goes from step {} to {}", first, last));
  }
  if (const System& system = workspace.definition(); !system.bonds.empty() && system.force_field.bond.style.empty()) {
    session.log.warn("there are bonds but no `bond_style`, so they pull on nothing; `special_bonds` still applies");
  }
  Reporter reporter(session, span);
  if (last > first) warn_of_integrators(session);
  workspace.begin_run(span.start, span.stop);
  reporter.begin("Verlet run");
  while (simulation.step() < last && !reporter.is_halted()) {
    const std::int64_t target = reporter.next_step();
    simulation.advance(target - simulation.step(), reporter.prints_at(target));
    reporter.report();
  }
  reporter.finish(request.with_summary);
}

Action parse_run(Arguments& arguments) {
  RunRequest request;
  request.steps = arguments.steps("the number of steps");
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"upto", "start", "stop", "pre", "post"});
    if (keyword == "upto") request.upto = true;
    if (keyword == "start") request.start = arguments.steps("the first step");
    if (keyword == "stop") request.stop = arguments.steps("the last step");
    if (keyword == "post") request.with_summary = arguments.yes_or_no(keyword);
    // The simulation knows by itself whether anything needs setting up again.
    if (keyword == "pre") arguments.yes_or_no(keyword);
  }
  return [=](Session& session) { run(session, request); };
}

Action parse_timestep(Arguments& arguments) {
  return [timestep = arguments.non_negative("the time step")](Session& session) {
    session.workspace.set_timestep(timestep);
  };
}

Action parse_reset_timestep(Arguments& arguments) {
  return [step = arguments.steps("the step")](Session& session) { session.reset_step(step); };
}

constexpr Command kCommands[] = {
    {"run", "N [upto] [start STEP] [stop STEP] [pre yes|no] [post yes|no]", parse_run},
    {"timestep", "DT", parse_timestep},
    {"reset_timestep", "STEP", parse_reset_timestep},
};

}  // namespace

std::vector<Command> run_commands() { return joined(kCommands); }

}  // namespace lockstep::script
