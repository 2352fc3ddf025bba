#include <fmt/core.h>

#include <algorithm>

#include "lockstep/engine/minimizer.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/quantities.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/reporter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

using Settings = MinimizerSettings;

void warn_of_uncounted_energy(Session& session) {
  for (const Fix& fix : session.workspace.simulation.fixes()) {
    if (!fix.acts_in_minimization() || !fix.has_energy() || fix.counts_energy) continue;
    session.log.warn(fmt::format(
        "fix `{0}` pushes the atoms, but its energy is not in what is minimised; add `fix_modify {0} energy yes`",
        fix.id));
  }
}

void minimize(Session& session, const StoppingRule& rule) {
  Workspace& workspace = session.workspace;
  workspace.require_box();
  if (session.timer.has_expired()) return;
  const std::int64_t first = workspace.simulation.step();
  const std::int64_t last = first + rule.iterations;
  if (session.rehearsal != nullptr) return session.rehearsal->run({first, first, first, last, true});
  workspace.simulation.stow();
  Reporter reporter(session, {first, last, first, last, true});
  warn_of_uncounted_energy(session);
  workspace.forces_are_provisional = false;
  Minimizer minimizer(workspace.simulation, workspace.minimizer, rule);
  workspace.safety_net.begin_run(session, {first, last, first, last, true}, false);
  const double first_energy = minimizer.energy();
  const Minimizer::Forces first_forces = minimizer.forces();
  constexpr std::string_view kTitles[] = {"cg style minimization", "sd style minimization", "fire style minimization"};
  reporter.begin(kTitles[static_cast<int>(workspace.minimizer.style)]);

  std::optional<Minimizer::Reason> reason;
  for (std::int64_t reported = first; !reason; reported = workspace.simulation.step()) {
    if (session.checkpointer != nullptr) session.checkpointer->in_long_command(session);
    reason = minimizer.iterate();
    if (workspace.simulation.step() == reported) continue;
    if (reason) minimizer.finish();
    if (reason && workspace.simulation.step() < last) workspace.outputs.write_all(session);
    const bool prints = reporter.prints_at(workspace.simulation.step());
    reporter.report(reason.has_value());
    if (reason || !reporter.is_halted()) continue;
    reason = "walltime limit reached";
    if (!prints) reporter.report(true);
  }
  minimizer.finish();
  reporter.finish(false);

  const Minimizer::Forces forces = minimizer.forces();
  session.log.write(
      fmt::format("Minimization stats:\n  Stopping criterion = {}\n  Energy initial, next-to-last, final = \n    "
                  "{:18.15g} {:18.15g} {:18.15g}\n"
                  "  Force two-norm initial, final = {:.8} {:.8}\n  Force max component initial, final = {:.8} {:.8}\n"
                  "  Final line search alpha, max atom move = {:.8} {:.8}\n  Iterations, force evaluations = {} {}\n\n",
                  *reason, normalised(workspace, first_energy), normalised(workspace, minimizer.energy_before()),
                  normalised(workspace, minimizer.energy()), first_forces.two_norm, forces.two_norm,
                  first_forces.largest_component, forces.largest_component, minimizer.step_length(),
                  minimizer.longest_move(), minimizer.iterations(), minimizer.evaluations()));
}

Action parse_minimize(Arguments& arguments) {
  const StoppingRule rule{arguments.non_negative("the energy tolerance"), arguments.non_negative("the force tolerance"),
                          arguments.steps("the most iterations"), arguments.steps("the most evaluations")};
  return [=](Session& session) { minimize(session, rule); };
}

Action parse_min_style(Arguments& arguments) {
  const auto style = static_cast<Settings::Style>(arguments.index_among("minimiser", {"cg", "sd", "fire"}, true));
  return [=](Session& session) { session.workspace.minimizer = {.style = style}; };
}

template <class T>
std::function<void(Settings&)> setting(T Settings::*member, T value) {
  return [=](Settings& settings) { settings.*member = value; };
}

template <class Choice>
std::function<void(Settings&)> choice(Choice Settings::*member, Arguments& arguments, std::string_view what,
                                      const Names& names) {
  return setting(member, static_cast<Choice>(arguments.index_among(what, names)));
}

std::function<void(Settings&)> parse_min_setting(Arguments& arguments) {
  const std::string_view keyword =
      arguments.keyword({"dmax", "line", "norm", "integrator", "tmax", "tmin", "delaystep", "dtgrow", "dtshrink",
                         "alpha0", "alphashrink", "vdfmax", "halfstepback", "initialdelay", "abcfire"});
  if (keyword == "dmax") return setting(&Settings::longest_move, arguments.positive(keyword));
  if (keyword == "line")
    return choice(&Settings::line, arguments, "line search", {"backtrack", "quadratic", "forcezero"});
  if (keyword == "norm") return choice(&Settings::norm, arguments, "norm", {"two", "max", "inf"});
  if (keyword == "integrator")
    return choice(&Settings::integrator, arguments, "integrator",
                  {"eulerimplicit", "verlet", "leapfrog", "eulerexplicit"});
  if (keyword == "tmax") return setting(&Settings::longest_timestep, arguments.positive(keyword));
  if (keyword == "tmin") return setting(&Settings::shortest_timestep, arguments.non_negative(keyword));
  if (keyword == "delaystep") return setting(&Settings::delay, arguments.steps(keyword));
  if (keyword == "dtgrow") return setting(&Settings::growth, arguments.positive(keyword));
  if (keyword == "dtshrink") return setting(&Settings::shrinkage, arguments.positive(keyword));
  if (keyword == "alpha0") return setting(&Settings::first_mixing, arguments.non_negative(keyword));
  if (keyword == "alphashrink") return setting(&Settings::mixing_decay, arguments.positive(keyword));
  if (keyword == "vdfmax") return setting(&Settings::most_uphill, arguments.steps(keyword));
  if (keyword == "halfstepback") return setting(&Settings::steps_back, arguments.yes_or_no(keyword));
  if (keyword == "initialdelay") return setting(&Settings::has_first_delay, arguments.yes_or_no(keyword));
  arguments.require_no(keyword);
  return [](Settings& /*settings*/) {};
}

Action parse_min_modify(Arguments& arguments) {
  Changes<Settings> changes{parse_min_setting(arguments)};
  while (!arguments.empty()) changes.push_back(parse_min_setting(arguments));
  return [=](Session& session) {
    for (const auto& change : changes) change(session.workspace.minimizer);
  };
}

constexpr Command kMinimizeCommands[] = {
    {"minimize", "ETOL FTOL ITERATIONS EVALUATIONS", parse_minimize},
    {"min_style", "cg|sd|fire", parse_min_style},
    {"min_modify",
     "[dmax D] [line backtrack|quadratic|forcezero] [norm two|max|inf] [integrator "
     "eulerimplicit|verlet|leapfrog|eulerexplicit] "
     "[tmax|tmin|dtgrow|dtshrink|alpha0|alphashrink X] [delaystep|vdfmax N] [halfstepback|initialdelay yes|no]",
     parse_min_modify},
};

}  // namespace

std::vector<Command> minimize_commands() { return joined(kMinimizeCommands); }

}  // namespace lockstep::script
