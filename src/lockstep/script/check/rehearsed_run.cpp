// The part of Rehearsal that stands for a run. Each piece is tried alone, so that one fault hides no other.
#include <algorithm>
#include <map>
#include <utility>

#include "lockstep/io/paths.hpp"
#include "lockstep/model/link_styles.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/pair_terms.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/check/rehearsal.hpp"
#include "lockstep/script/check/stand_ins.hpp"

namespace lockstep::script {
namespace {

constexpr std::int64_t kEffortOfRun = 50;

std::vector<Rehearsal::Turn> participants_of(const Workspace& workspace) {
  std::vector<Rehearsal::Turn> all;
  for (const auto& compute : workspace.computes) {
    if (auto* const participant = dynamic_cast<Participant*>(compute.get()))
      all.emplace_back(topic_of("compute", compute->id()), participant);
  }
  for (const auto& fix : workspace.fixes) all.emplace_back(topic_of("fix", fix->id()), fix.get());
  return all;
}

}  // namespace

void Rehearsal::check_force_field() {
  const System& system = session_.workspace.definition();
  const auto require = [&](const std::string& topic, const std::function<void()>& check) {
    attempt([&] {
      try {
        check();
      } catch (const Error& error) {
        throw Mistake(error.what(), topic);
      }
    });
  };
  if (system.spheres.empty()) require(Doubts::kMasses, [&] { require_masses(system); });
  require(topic_of("coefficients", "pair"), [&] { pair_terms(system.force_field.pair, system.atom_types()); });
  for (const LinkKind kind : kLinkKinds) {
    require(topic_of("coefficients", name_of(kind)), [&] {
      const LinkStyles styles(kind, system.force_field.of(kind));
      for (int type = 1; type <= system.types_of(kind); ++type) styles.of_type(type);
    });
  }
}

/// Each that the run would give a turn takes its first.
void Rehearsal::take_turns(const RunSpan& span, const std::vector<Turn>& ready) {
  Simulation& simulation = session_.workspace.simulation;
  std::multimap<std::int64_t, Turn> turns;
  for (const Turn& turn : ready)
    attempt([&] { turns.emplace(turn.second->next_step(session_, span.first), turn); }, false, turn.first);
  const auto act_at = [&](std::int64_t step, const Turn& turn) {
    attempt([&] { simulation.reset_step(step); });
    attempt([&] { turn.second->act(session_); }, false, turn.first);
  };
  for (const auto& [step, turn] : turns) {
    if (step <= span.last) act_at(step, turn);
  }
  for (auto& [id, dump] : session_.workspace.outputs.dumps) {
    Dump& one = dump;
    const auto evaluate = [&] {
      if (!one.schedule.begin(session_) && one.schedule.next_from(one.delay) > span.last) return;
      if (one.delay > span.last || !one.skip_variable.empty() || one.style == DumpStyle::local) return;
      for (const AtomAttribute& attribute : one.attributes()) attribute.values(session_, one.group);
    };
    attempt(evaluate, false, topic_of("dump", id));
  }
}

/// Returns those that are ready.
std::vector<Rehearsal::Turn> Rehearsal::prepare_participants() {
  Workspace& workspace = session_.workspace;
  for (const auto& fix : workspace.fixes) attempt([&] { fix->bind(session_); }, false, topic_of("fix", fix->id()));
  std::vector<Turn> ready;
  for (const Turn& turn : participants_of(workspace)) {
    if (attempt([&] { turn.second->prepare(session_); }, false, turn.first)) ready.push_back(turn);
  }
  for (auto& entry : workspace.outputs.dumps) {
    Dump& dump = entry.second;
    const std::string topic = topic_of("dump", entry.first);
    attempt([&] { io::require_writable_folder(dump.layout.places, dump.layout.path); }, false, topic);
    attempt([&] { dump.prepare(session_); }, false, topic);
  }
  for (const auto& entry : workspace.outputs.restarts)
    attempt([&] { entry.second.prepare(session_); }, false, "restart");
  return ready;
}

void Rehearsal::go_through(const RunSpan& span) {
  Workspace& workspace = session_.workspace;
  workspace.progress = progress_at_start(span);
  const std::vector<Turn> ready = prepare_participants();
  workspace.progress.is_active = true;
  attempt([&] { workspace.begin_run(span.start, span.stop); });

  // Whether something is due at a step depends on the step's number.
  const bool is_step_unsure = may_halt_ || doubts_.covers(Doubts::kStep);
  is_turn_unsure_ = is_step_unsure;
  for (const Turn& turn : ready) attempt([&] { turn.second->begin(session_); }, false, turn.first);
  is_turn_unsure_ = false;
  for (const ThermoColumn& column : workspace.thermo.columns)
    attempt([&] { column.value(session_); }, false, "thermo_style");
  if (const std::string& variable = workspace.thermo_schedule.variable; !variable.empty() && span.last > span.first)
    attempt([&] { variable_next_step(session_, variable); });
  is_exact_ = false;
  is_turn_unsure_ = is_step_unsure;
  take_turns(span, ready);
  is_turn_unsure_ = false;

  attempt([&] { workspace.simulation.reset_step(span.last); });
  for (const Turn& turn : ready) attempt([&] { turn.second->end(session_); }, false, turn.first);
  workspace.progress.is_active = workspace.progress.has_span = workspace.progress.is_halted = false;
}

void Rehearsal::run(const RunSpan& span) {
  Workspace& workspace = session_.workspace;
  effort += kEffortOfRun;
  has_run_ = true;
  const bool had_made_up_values = std::exchange(has_made_up_values_, false);
  if (span.is_minimizing || !has_real_atoms()) leave_exactness();
  check_force_field();
  if (is_exact_) {
    go_through(span);
  } else {
    // Stand-ins have no use for forces, whose tables may take long to make.
    leave_exactness();
    ForceField field = std::exchange(workspace.edit().force_field, {});
    std::vector<double> masses = workspace.definition().masses;
    std::ranges::replace(workspace.edit().masses, 0.0, 1.0);
    go_through(span);
    workspace.edit().force_field = std::move(field);
    workspace.edit().masses = std::move(masses);
  }
  if (may_halt_ || span.is_minimizing) doubts_.add(Doubts::kStep);
  has_made_up_values_ = had_made_up_values;
  leave_exactness();
}

void Rehearsal::rerun(std::span<const std::string> paths) {
  leave_exactness();
  for (const std::string& path : paths) {
    if (!io::has_step_in_name(path)) attempt([&] { io::LineReader(session_.files.for_reading(path)); });
  }
  doubts_.add(Doubts::kStep);
  const std::int64_t step = session_.workspace.simulation.step();
  run({step, step, step, step});
}

}  // namespace lockstep::script
