#include "lockstep/script/reporter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/checkpoint/plain_fields.hpp"
#include "lockstep/script/computes/kept_columns.hpp"
#include "lockstep/script/observer.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// The turn of a participant that a checkpoint does not know.
constexpr std::int64_t kNotBegun = -1;

std::string simulated_time_per_day(const Units& units, double time_per_second) {
  constexpr double kSecondsPerDay = 86400;
  if (units.is_reduced()) return fmt::format("{:.3f} tau/day", time_per_second * kSecondsPerDay);
  static const std::map<std::string_view, double> nanoseconds_per_unit{{"real", 1e-6}, {"metal", 1e-3}, {"nano", 1},
                                                                       {"micro", 1e3}, {"si", 1e9},     {"cgs", 1e9}};
  const double per_day = time_per_second * kSecondsPerDay * nanoseconds_per_unit.at(units.name);
  return fmt::format("{:.3f} ns/day, {:.3f} hours/ns", per_day, per_day > 0 ? 24 / per_day : 0);
}

}  // namespace

RunProgress progress_at_start(const RunSpan& span) {
  return {.first = span.first,
          .last = span.last,
          .start = span.start,
          .stop = span.stop,
          .mark = {.step = span.first},
          .has_span = true,
          .is_minimizing = span.is_minimizing};
}

Reporter::Reporter(Session& session, const RunSpan& span)
    : session_(session), span_(span), first_box_(session.workspace.definition().box), thermo_(session) {
  Workspace& workspace = session.workspace;
  if (span.last > span.first) KeptColumns::remove_ownerless(session);
  workspace.progress = progress_at_start(span);
  try {
    prepare_participants();
  } catch (...) {
    workspace.progress.has_span = false;
    throw;
  }
  workspace.progress.is_active = true;
}

void Reporter::prepare_participants() {
  Workspace& workspace = session_.workspace;
  for (const auto& compute : workspace.computes) {
    if (auto* const participant = dynamic_cast<Participant*>(compute.get())) turns_.emplace_back(participant, kNever);
  }
  for (const auto& fix : workspace.fixes) {
    fix->bind(session_);
    turns_.emplace_back(fix.get(), kNever);
  }
  interventions_ = Interventions(workspace.fixes);
  turns_.emplace_back(&workspace.outputs, kNever);
  for (const auto& [participant, step] : turns_) participant->prepare(session_);
}

Reporter::~Reporter() {
  session_.log.status().erase();
  session_.workspace.progress.is_active = false;
  session_.workspace.progress.has_span = false;
}

void Reporter::begin(std::string_view title) {
  Simulation& simulation = session_.workspace.simulation;
  simulation.observe();
  const RunStatistics statistics = simulation.statistics();
  const System& system = simulation.definition();
  session_.log.write(
      fmt::format("Setting up {} ...\n  Unit style    : {}\n  Current step  : {}\n  Time step     : {}\n"
                  "  Back end      : {}\n",
                  title, system.units.name, span_.first, simulation.timestep(), statistics.backend));
  session_.report_engine_warnings();
  for (auto& [participant, step] : turns_) {
    participant->begin(session_);
    step = participant->next_step(session_, simulation.step());
  }
  print_heading();
  thermo_.print_row();
  session_.log.flush();
  plan_next_row();
  times_.backend_before = simulation.statistics().times;
  began_ = std::chrono::steady_clock::now();
  check_timer();
}

void Reporter::print_heading() {
  const System& system = session_.workspace.definition();
  const RunStatistics statistics = session_.workspace.simulation.statistics();
  std::vector<std::size_t> bytes = statistics.bytes_of_other_ranks;
  bytes.push_back(statistics.bytes);
  for (std::size_t& of_rank : bytes)
    of_rank += (system.atoms.size() * sizeof(Atom) + system.bonds.size() * sizeof(Bond)) / bytes.size();
  const auto megabytes = [](std::size_t count) { return static_cast<double>(count) / (1 << 20); };
  session_.log.write(fmt::format("Per MPI rank memory allocation (min/avg/max) = {:.4g} | {:.4g} | {:.4g} Mbytes\n",
                                 megabytes(std::ranges::min(bytes)),
                                 megabytes(std::reduce(bytes.begin(), bytes.end()) / bytes.size()),
                                 megabytes(std::ranges::max(bytes))));
  thermo_.print_header();
}

void Reporter::archive(Archive& archive) {
  double taken = seconds();
  archive("seconds", taken)("first_box", first_box_)("with_summary", span_.with_summary)("next_row", next_row_);
  const std::int64_t now = session_.workspace.simulation.step();
  archive.require(next_row_ >= now, "next_row");
  if (archive.is_loading()) {
    const std::chrono::duration<double> earlier(taken > 0 ? std::min(taken, 1e9) : 0);
    began_ = std::chrono::steady_clock::now() - std::chrono::duration_cast<std::chrono::nanoseconds>(earlier);
    times_.earlier = earlier.count();
  }
  archive.record("turns", [&](Archive& turns) {
    for (auto& [participant, step] : turns_) {
      const auto* const producer = dynamic_cast<const Producer*>(participant);
      if (producer == nullptr) continue;
      if (turns.is_loading()) step = kNotBegun;
      turns((dynamic_cast<const ScriptFix*>(producer) != nullptr ? "fix " : "compute ") + producer->id(), step);
      turns.require(step >= now || step == kNotBegun, producer->id());
    }
  });
}

void Reporter::go_on(bool has_additions) {
  Workspace& workspace = session_.workspace;
  for (auto& [participant, step] : turns_) {
    const bool is_outputs = participant == &workspace.outputs;
    if (is_outputs ? has_additions : step == kNotBegun) participant->begin(session_);
    if (is_outputs || step == kNotBegun) step = participant->next_step(session_, workspace.simulation.step());
  }
  if (has_additions && workspace.thermo_schedule.variable.empty()) plan_next_row();
  print_heading();
  times_.backend_before = workspace.simulation.statistics().times;
  meter_ = io::ProgressMeter(workspace.simulation.step() - span_.first, seconds());
  check_timer();
}

void Reporter::run_to_end() {
  while (true) {
    if (session_.checkpointer != nullptr) {
      const Stopwatch watch(times_.output);
      session_.checkpointer->in_run(session_, *this);
    }
    if (session_.workspace.simulation.step() >= span_.last || is_halted()) break;
    advance();
    report();
  }
  finish(span_.with_summary);
}

std::int64_t Reporter::next_step() const {
  std::int64_t next = std::min({span_.last, next_row_, next_timer_check_});
  for (const auto& [participant, step] : turns_) next = std::min(next, step);
  if (session_.observer == nullptr) return next;
  return std::min(next, session_.observer->next_step(session_.workspace.simulation.step()));
}

void Reporter::advance() {
  Simulation& simulation = session_.workspace.simulation;
  const std::int64_t change = interventions_.next_step(simulation.step());
  SafetyNet& safety_net = session_.workspace.safety_net;
  std::int64_t target = std::min({next_step(), change, safety_net.before_steps(session_)});
  if (session_.checkpointer != nullptr) target = std::min(target, session_.checkpointer->next_call(simulation.step()));
  if (target < change) {
    simulation.advance(target - simulation.step(), prints_at(target));
  } else {
    simulation.advance(target - simulation.step(), prints_at(target), [&] { interventions_.act(session_); });
  }
  safety_net.after_steps(session_, target < change);
}

bool Reporter::prints_at(std::int64_t step) const {
  const std::int64_t every = session_.workspace.thermo_schedule.every;
  return step == span_.last || (every > 0 ? step % every == 0 : step == next_row_);
}

void Reporter::report(bool is_last) {
  Simulation& simulation = session_.workspace.simulation;
  const std::int64_t now = simulation.step();
  session_.report_engine_warnings();
  for (auto& [participant, step] : turns_) {
    if (step > now) continue;
    const Stopwatch watch(participant == &session_.workspace.outputs ? times_.output : times_.analysis);
    participant->act(session_);
    step = participant->next_step(session_, now);
  }
  if (now >= next_timer_check_) check_timer();
  if (is_last || prints_at(now)) {
    const Stopwatch watch(times_.output);
    // Even a row of steps alone takes the energies, so that a fault shows.
    simulation.observe();
    read_clock();
    thermo_.print_row();
  }
  if (session_.log.status().is_on()) show_progress();
  // A rerun may have passed over it.
  if (!is_last && now >= next_row_) plan_next_row();
  if (session_.observer == nullptr) return;
  session_.observer->see_step(now);
  if (session_.observer->asks_to_stop()) session_.workspace.progress.is_halted = true;
}

void Reporter::plan_next_row() {
  const ThermoSchedule& schedule = session_.workspace.thermo_schedule;
  const std::int64_t now = session_.workspace.simulation.step();
  if (now == span_.last) return;
  next_row_ = schedule.every > 0 ? next_multiple(now, schedule.every) : kNever;
  if (!schedule.variable.empty()) next_row_ = variable_next_step(session_, schedule.variable);
}

/// About ten times a second, so that a GPU is seldom stopped for it.
void Reporter::check_timer() {
  constexpr std::int64_t kLeastSteps = 10;
  if (!session_.timer.has_limit() && session_.observer == nullptr && !session_.log.status().is_on()) return;
  if (session_.timer.has_expired() && !is_halted()) {
    session_.log.warn("the time limit of `timer timeout` is reached; this run ends, and later ones are skipped");
    session_.workspace.progress.is_halted = true;
  }
  const std::int64_t now = session_.workspace.simulation.step();
  next_timer_check_ = next_multiple(now + io::steps_in_a_moment(now - span_.first, seconds()) - 1, kLeastSteps);
}

void Reporter::show_progress() {
  const double elapsed = seconds();
  if (!meter_.is_due(elapsed)) return;
  const std::int64_t now = session_.workspace.simulation.step();
  session_.log.flush();
  // A rerun without `last` ends with its files.
  const bool has_length = !span_.is_minimizing && span_.last < std::int64_t{1} << 53;
  session_.log.status().show(meter_.line(now, now - span_.first, has_length ? span_.last - span_.first : 0, elapsed));
}

bool Reporter::is_halted() const { return session_.workspace.progress.is_halted; }

void Reporter::finish(bool with_summary) {
  Workspace& workspace = session_.workspace;
  workspace.progress.seconds = seconds();
  workspace.safety_net.end_run();
  WorkDone& work = session_.work_done;
  work.atom_steps += static_cast<double>(workspace.simulation.step() - span_.first) *
                     static_cast<double>(workspace.definition().atoms.size());
  work.last_run_began = began_;
  work.last_run_ended = std::chrono::steady_clock::now();
  for (const auto& [participant, step] : turns_) participant->end(session_);
  thermo_.print_footer();
  print_summary(with_summary);
  session_.log.flush();
}

double Reporter::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Reporter::read_clock() {
  RunProgress& progress = session_.workspace.progress;
  progress.seconds = seconds();
  const double interval = progress.seconds - progress.mark.seconds;
  const auto steps = static_cast<double>(session_.workspace.simulation.step() - progress.mark.step);
  progress.mark = {session_.workspace.simulation.step(), progress.seconds, interval > 0 ? steps / interval : 0};
}

void Reporter::print_summary(bool with_summary) {
  const RunStatistics statistics = session_.workspace.simulation.statistics();
  const std::int64_t steps = session_.workspace.simulation.step() - span_.first;
  const double loop_time = session_.workspace.progress.seconds;
  const std::size_t atoms = session_.workspace.definition().atoms.size();
  session_.log.write(fmt::format("Loop time of {:g} on {} procs for {} steps with {} atoms\n\n", loop_time,
                                 statistics.threads, steps, atoms));
  if (!with_summary) return;
  if (steps > 0 && loop_time > 0 && !span_.is_minimizing) {
    const double rate = static_cast<double>(steps) / loop_time;
    session_.log.write(fmt::format(
        "Performance: {}, {:.3f} timesteps/s, {:.3f} Matom-step/s\n",
        simulated_time_per_day(session_.workspace.definition().units, rate * session_.workspace.simulation.timestep()),
        rate, rate * static_cast<double>(atoms) / 1e6));
    session_.log.write(times_.table(loop_time, statistics.times));
  }
  session_.log.write(statistics.traffic);
  session_.log.write(fmt::format("Neighbor list skin = {:.3g}\nNeighbor list builds = {}\nDangerous builds = 0\n",
                                 statistics.skin, statistics.list_builds));
}

}  // namespace lockstep::script
