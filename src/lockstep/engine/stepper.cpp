#include "lockstep/engine/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "lockstep/engine/blow_up.hpp"
#include "lockstep/engine/diagnosis.hpp"
#include "lockstep/engine/formulas.hpp"
#include "lockstep/engine/host_formulas.hpp"
#include "lockstep/engine/inputs.hpp"
#include "lockstep/engine/totals.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// Among those of the fixes, none of which can have it.
constexpr const char* kPairMemoryId = "(pairs)";

constexpr std::int64_t kStepsBetweenTests = 100;

bool takes_force_formulas(const CompiledFix& one) {
  return !one.guards.empty() && one.fix.is_one_of<AddForce, SetForce>();
}

LongList<Vec3<double>> forces_of(const LongList<Atom>& atoms) {
  auto forces = LongList<Vec3<double>>::in(atoms.depot());
  forces.reserve(atoms.size());
  for (const Vec3<double>& force : atoms.each(&Atom::force)) forces.push_back(force);
  return forces;
}

/// The states that belong to the present forces. Recalled ones stay only for fixes that are yet to be defined.
FixStates states_since_set_up(const FixSet& fixes) {
  FixStates states = fixes.memory();
  if (!fixes.is_recalling()) return states;
  FixSet present = fixes;
  present.forget_recalled();
  for (auto& [id, state] : present.memory()) states[id] = std::move(state);
  return states;
}

/// A force that is not finite shows by itself only on an atom that is moved.
bool may_hide_bad_forces(const FixSet& fixes) {
  return std::ranges::any_of(fixes.compiled(), [&](const CompiledFix& one) {
    const auto moves_its_atoms = [&](const Fix& fix) {
      return fix.integrates() && !fix.is_one_of<Move>() && (fix.group == kGroupAll || fix.group == one.fix.group);
    };
    return takes_force_formulas(one) && std::ranges::none_of(fixes.all(), moves_its_atoms);
  });
}

std::string describe_loss(const Box& box, const Atom& atom, std::int64_t step) {
  const Vec3<double> place = box.upright(atom.position);
  int axis = 0;
  const auto is_beyond = [&](int side) {
    return box.faces[axis][side] == Face::fixed &&
           (side == 0 ? place[axis] < box.lo[axis] : place[axis] > box.hi[axis]);
  };
  while (!is_beyond(0) && !is_beyond(1)) ++axis;
  return fmt::format("atom {} is lost at step {}: at {} = {:.6g} it is beyond the fixed face {}{}", atom.id, step,
                     "xyz"[axis], atom.position[axis], "xyz"[axis], is_beyond(0) ? "lo" : "hi");
}

}  // namespace

Precision Stepper::precision() const {
  return settings_.minimizes || relaxed_positions_ ? Precision::float64 : live.options().precision;
}

Adaptation Stepper::adaptation() { return {fixes, live.definition(), !settings_.minimizes}; }

void Stepper::end_run() { adaptation().restore(); }

void Stepper::discard_forces() {
  has_forces_ = false;
  observed_.reset();
  ++revision;
}

System& Stepper::stop() {
  ++revision;
  if (has_forces_) stopped_pairs_ = pair_memory();
  return live.stop();
}

std::vector<double> Stepper::pair_memory() { return live.is_started() ? live.backend().pair_memory() : stopped_pairs_; }

void Stepper::compile() {
  settings_.timestep = timestep;
  settings_.step = clock.step;
  settings_.is_mid_step = is_mid_step_;
  compiled_box_ = live.definition().box;
  PlanBuilder builder(live.definition());
  builder.digest().add(settings_.minimizes ? 1 : 0);
  fixes.compile(builder, live.definition(), settings_);
  if (extension_) extension_(builder);
  plan = builder.finish();
  plan.steps.pair_run = PairRun::of(settings_.ramp_start, settings_.ramp_stop, settings_.minimizes ? 0 : timestep);
  plan.steps.pauses |= adaptation().reads_state();
  // The volume under a barostat must follow the faces.
  plan.steps.pauses |= plan.virial_scales != BoxMotion::kNone && live.definition().box.follows_atoms();
  live.take_flow(plan);
  fixes.save_states(plan);
}

void Stepper::remove_lost_atoms() {
  System& system = live.definition();
  if (!system.box.can_lose_atoms()) return;
  std::vector<bool> lost;
  for (const Vec3<double>& position : system.atoms.each(&Atom::position)) lost.push_back(system.box.has_lost(position));
  const auto first = std::find(lost.begin(), lost.end(), true);
  if (first == lost.end()) return;
  const std::string loss = describe_loss(system.box, system.atoms.get(first - lost.begin()), clock.step);
  if (on_loss == OnLoss::error)
    throw BlowUp(loss + ". Add a wall, make the face `s`, or let atoms go with `thermo_modify lost ignore`", clock.step,
                 true);
  if (on_loss == OnLoss::warn && !std::exchange(has_warned_of_loss_, true))
    warnings.push_back(loss + " (said once a run)");
  erase_atoms(system, lost);
}

void Stepper::start() {
  const Adaptation adapting = adaptation();
  live.start(precision(), adapting.is_active() ? std::optional(adapting.original_field()) : std::nullopt);
  const std::string& warning = live.problem().warning;
  if (warning != std::exchange(last_problem_warning_, warning) && !warning.empty()) warnings.push_back(warning);
}

void Stepper::load_forces(const LongList<Vec3<double>>& forces) {
  PlanBuilder builder(live.definition());
  std::vector<Assignment> assignments;
  const auto name = [](int axis) { return fmt::format("(force {})", axis); };
  for (int axis = 0; axis < 3; ++axis) {
    auto values = LongList<double>::in(forces.depot());
    values.reserve(forces.size());
    for (const Vec3<double>& force : forces.each()) values.push_back(force[axis]);
    live.set_column(name(axis), std::move(values));
    assignments.push_back({along(AtomProperty::fx, axis), AtomFormula::column(name(axis))});
  }
  builder.assign(kGroupAll, assignments);
  Plan loading = builder.finish();
  run_once(loading, true);
  for (int axis = 0; axis < 3; ++axis) live.remove_column(name(axis));
}

/// Puts atoms that have kept their forces back on a back end.
void Stepper::resume() {
  if (!has_forces_) {
    throw Error(is_mid_step_
                    ? "a fix needs the energy or the pressure in the middle of a step, before the forces are known"
                    : "there are no forces: something has changed since the last run, or there was none");
  }
  if (live.is_started()) return;
  const LongList<Vec3<double>> forces = forces_of(live.definition().atoms);
  start();
  build_lists(forces);
}

/// Computing forces is what builds them, so the atoms get these back.
void Stepper::build_lists(const LongList<Vec3<double>>& forces) {
  are_lists_behind_ = false;
  Plan nothing;
  nothing.steps.pair_run = plan.steps.pair_run;
  PassSequence sequence = PassSequence::set_up(nothing.steps, clock);
  if (!live.is_ahead()) clock_of_atoms_ = clock;
  const std::unique_ptr<Storage> fields = adaptation().schedule(nothing.steps, sequence, live);
  live.run(nothing, sequence, false);
  load_forces(forces);
  live.backend().recall_pairs(stopped_pairs_);
}

void Stepper::set_up() {
  discard_forces();
  fill_force_inputs(plan, clock.step, true);
  if (live.is_started() && live.problem().precision != precision()) live.stop();
  if (!live.is_started()) start();
  execute(PassSequence::set_up(plan.steps, clock), false);
}

/// A back end takes a move of half a box for a fault, so the first shift of a recentring may have to be made here.
void Stepper::make_long_shifts() {
  for (const Fix& fix : fixes.all()) {
    const auto* const style = std::get_if<Recenter>(&fix.style);
    if (style == nullptr) continue;
    PlanBuilder builder(live.definition());
    const formulas::Mean centre = formulas::mean_of(builder, formulas::property(AtomProperty::unwrapped_x), fix.group);
    Plan measuring = builder.finish();
    run_once(measuring);
    const Box& box = live.definition().box;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double now = measuring.steps.cells[centre.value[axis].term().cell];
      const double shift = style->place[axis].value_or(now) - now;
      if (!box.is_periodic(axis) || std::abs(shift) < 0.25 * box.length(axis)) continue;
      for (Atom& atom : stop().atoms.change_each())
        atom.position[axis] += (atom.groups & style->shifted.value_or(fix.group)) != 0 ? shift : 0;
    }
  }
}

void Stepper::begin_run(std::int64_t start, std::int64_t stop) {
  ++revision;
  has_warned_of_strain_ = has_warned_of_loss_ = is_mid_step_ = false;
  if (relaxed_positions_ && *relaxed_positions_ != position_digest()) relaxed_positions_.reset();
  if (!has_forces_ && !live.is_started()) remove_lost_atoms();
  const std::pair before(plan.digest, force_inputs(plan, false));
  const std::vector<double> state_inputs = force_inputs(plan, true);
  const bool has_minimized = std::exchange(settings_, {.ramp_start = start, .ramp_stop = stop}).minimizes;
  extension_ = {};
  fixes.begin_run(live);
  compile();
  fill_force_inputs(plan, clock.step, false);
  Adaptation adapting = adaptation();
  if (has_minimized && adapting.is_active()) live.stop();
  adapting.take_originals();
  const bool has_adapted =
      adapting.follow(clock.step, (has_forces_ && !has_minimized) || recalled_ ? Adaptation::When::run_goes_on
                                                                               : Adaptation::When::set_up);
  if (has_forces_ && !has_adapted && before == std::pair(plan.digest, force_inputs(plan, false))) {
    keep_force_inputs(plan, state_inputs, true);
    if (live.definition().box.is_loose) observed_.reset();
    resume();
  } else {
    set_up();
    if (recalled_ && recalled_->digest == force_digest()) {
      load_forces(recalled_->forces);
      live.backend().recall_pairs(recalled_->pairs);
      fixes.return_to_recalled(plan);
      observed_.reset();
    }
  }
  is_first_step_ = true;
  builds_before_run = live.list_builds();
}

/// Goes back to the run's own precision. A barostat's virial is in kernel units, which change with that.
void Stepper::leave_minimum() {
  const bool has_virial = plan.virial_scales != BoxMotion::kNone;
  if (has_virial) resume();
  relaxed_positions_.reset();
  if (!has_virial || live.problem().precision == precision()) return;
  const double unit = live.problem().units.energy();
  live.stop();
  resume();
  const BoxMotion& motion = plan.steps.motion;
  for (double& virial : std::span(plan.steps.cells).subspan(motion.virial, motion.virial_components))
    virial *= unit / live.problem().units.energy();
}

void Stepper::prepare_to_move() {
  recalled_.reset();
  fixes.forget_recalled();
  if (relaxed_positions_) leave_minimum();
  if (std::exchange(is_first_step_, false)) make_long_shifts();
  if (live.is_started() && live.problem().precision != precision()) live.stop();
}

void Stepper::advance(std::int64_t steps, bool then_observe, const Intervention* intervention) {
  constexpr std::int64_t kLastStep = std::numeric_limits<std::int64_t>::max() / 2;
  if (steps < 0 || steps > kLastStep - clock.step) throw Error(fmt::format("cannot take {} steps", steps));
  if (settings_.minimizes) throw Error("a run must begin before it can advance");
  if (steps > 0) prepare_to_move();
  resume();
  const bool tests_at_end = then_observe || steps >= kStepsBetweenTests;
  const bool tests_on_the_way = may_hide_bad_forces(fixes);
  while (steps > 0) {
    if (live.turns_to_gpu()) {
      stop();
      resume();
    }
    std::int64_t stretch = std::min(steps, live.steps_until_tuning());
    if (tests_on_the_way) stretch = std::min(stretch, kStepsBetweenTests - clock.step % kStepsBetweenTests);
    if (!plan.inputs.empty()) stretch = std::min(stretch, kLongestSchedule);
    stretch = plan.steps.pauses ? 1 : std::min(stretch, adaptation().longest_stretch(live.problem()));
    if (plan.steps_to_leap) stretch = plan.steps_to_leap(clock.step, stretch);
    steps -= stretch;
    const bool closes = plan.steps.closing > 0;
    const bool is_seen = closes ? steps == 0 || plan.steps.pauses : then_observe && steps == 0;
    execute(PassSequence::steps(plan.steps, clock, stretch), is_seen, intervention);
    if (closes) close_step(is_seen);
    live.tune(stretch);
    if ((steps == 0 && tests_at_end) || (tests_on_the_way && clock.step % kStepsBetweenTests == 0))
      test_forces_of_variables();
  }
}

void Stepper::test_forces_of_variables() {
  if (std::ranges::none_of(fixes.compiled(), takes_force_formulas)) return;
  PlanBuilder builder(live.definition());
  const auto force = formulas::property(AtomProperty::fx);
  const Cell total = builder.sum(std::vector{force[0] * 0 + force[1] * 0 + force[2] * 0}, kGroupAll);
  Plan summing = builder.finish();
  run_once(summing);
  if (summing.steps.cells[total] == 0) return;
  check_guards();
  require_finite_atoms(live.current(), clock.step);
}

/// The energies of a step are those from before its box changed, with the volume from after.
void Stepper::close_step(bool is_seen) {
  const Totals totals = is_seen ? live.backend().observe() : Totals{};
  PassSequence sequence = PassSequence::closing(plan.steps, clock);
  const std::unique_ptr<Storage> inputs = schedule_inputs(plan, sequence, live.backend());
  live.run(plan, sequence, false);
  const Box& box = live.definition().box;
  if (!(box.volume() > 0) || !math::is_finite(box.volume())) {
    discard_forces();
    throw BlowUp(fmt::format("the run blew up: the box has no volume at step {}", clock.step), clock.step);
  }
  are_lists_behind_ = live.definition().box.is_loose = true;
  ++revision;
  observed_.reset();
  fixes.save_states(plan);
  fixes.read_outputs(plan);
  if (is_seen) observe(totals);
}

void Stepper::begin_minimization(std::int64_t last_step, const Extension& extension) {
  has_warned_of_strain_ = has_warned_of_loss_ = is_mid_step_ = false;
  recalled_.reset();
  fixes.forget_recalled();
  if (adaptation().is_active()) live.stop();
  if (!live.is_started()) remove_lost_atoms();
  settings_ = {.ramp_start = clock.step, .ramp_stop = last_step, .minimizes = true};
  extension_ = extension;
  compile();
  fill_force_inputs(plan, clock.step, false);
  set_up();
  builds_before_run = live.list_builds();
}

void Stepper::take_trial_step(std::int64_t step) {
  const std::uint64_t noise_step = clock.noise_step;
  execute(PassSequence::steps(plan.steps, {step - 1, noise_step}, 1), true);
  clock.noise_step = noise_step;
  live.tune(1);
}

void Stepper::mark_relaxed() {
  extension_ = {};
  relaxed_positions_ = position_digest();
}

void Stepper::reset_step(std::int64_t step) {
  ++revision;
  clock.step = step;
  if (!has_forces_ || settings_.minimizes) return;
  // The operations' due steps are counted from the old number. The inputs stay those that the forces came from.
  const std::vector<double> cells = plan.steps.cells;
  compile();
  if (cells.size() == plan.steps.cells.size()) plan.steps.cells = cells;
}

Outcome Stepper::run(PassSequence& sequence, bool then_observe) {
  if (!live.is_ahead()) clock_of_atoms_ = clock;
  const std::unique_ptr<Storage> inputs = schedule_inputs(plan, sequence, live.backend());
  Adaptation adapting = adaptation();
  if (is_mid_step_ && adapting.reads_state()) adapting.follow(clock.step, Adaptation::When::in_run);
  const std::unique_ptr<Storage> fields = adapting.schedule(plan.steps, sequence, live);
  discard_forces();
  const bool moves = !sequence.needs_forces();
  const Outcome outcome = live.run(plan, sequence, then_observe);
  are_lists_behind_ = false;
  if (moves) live.definition().box.is_loose = false;
  adapting.reach(sequence.clock().step);
  return outcome;
}

void Stepper::intervene(const Intervention& intervention) {
  has_new_members = false;
  is_intervening = true;
  try {
    intervention();
  } catch (...) {
    is_intervening = false;
    stop();
    throw;
  }
  is_intervening = false;
  if (!live.is_started()) remove_lost_atoms();
  // The plan has the numbers of atoms in its groups.
  if (has_new_members) compile();
  if (!live.is_started()) start();
}

void Stepper::execute(PassSequence sequence, bool then_observe, const Intervention* intervention) {
  const bool always_pauses = plan.steps.pauses;
  plan.steps.pauses |= intervention != nullptr;
  if (!sequence.needs_forces()) read_state_inputs(plan, sequence);
  while (!sequence.is_done()) {
    Outcome outcome;
    try {
      outcome = run(sequence, then_observe);
    } catch (...) {
      // Out of memory in the middle of a step, say. Only the atoms that were last fetched are whole.
      if (!has_forces_) {
        clock = clock_of_atoms_;
        live.abandon();
      }
      throw;
    }
    clock = sequence.clock();
    is_mid_step_ = !sequence.is_done();
    fixes.save_states(plan);
    if (outcome.is_strained && !std::exchange(has_warned_of_strain_, true)) {
      warnings.push_back(describe_strain(live.problem()) + " (said once a run)");
    }
    if (outcome.fault) {
      check_guards();
      std::string message = describe_fault(outcome.fault, clock.step, live);
      if (outcome.fault.kind() == Fault::Kind::jump && std::ranges::any_of(fixes.all(), &Fix::is_one_of<Move>)) {
        message += ". `fix move` counts from its first step, so define it again after `reset_timestep` or `timestep`";
      }
      live.stop();
      throw BlowUp(message, clock.step + (outcome.fault.kind() == Fault::Kind::jump ? 1 : 0));
    }
    if (outcome.has_left) follow_leavers();
    live.shrink_box();
    if (intervention != nullptr && sequence.needs_forces()) {
      plan.steps.pauses = always_pauses;
      intervene(*std::exchange(intervention, nullptr));
    }
    if (is_mid_step_) read_state_inputs(plan, sequence);
  }
  fixes.read_outputs(plan);
  if (!fixes.is_sound()) {
    check_guards();
    require_finite_atoms(live.current(), clock.step);
    throw BlowUp(fmt::format("the run blew up: the output of a fix is not finite at step {}", clock.step), clock.step);
  }
  has_forces_ = true;
  if (then_observe) observe();
}

/// An atom that has left is lost, or needs a wider frame.
void Stepper::follow_leavers() {
  live.stop();
  remove_lost_atoms();
  compile();
  try {
    start();
  } catch (const Error& error) {
    throw BlowUp(fmt::format("at step {} {}", clock.step, error.what()), clock.step);
  }
}

void Stepper::check_guards() {
  for (const CompiledFix& one : fixes.compiled()) {
    for (const CompiledFix::Guard& guard : one.guards) {
      const LongList<double> is_broken = evaluate(guard.is_broken, plan.steps.cells);
      Tour flags = is_broken.each();
      for (auto flag = flags.begin(); const Atom& atom : live.current().atoms.each()) {
        const bool is_fault = *flag != 0 && (atom.groups & one.fix.group) != 0;
        ++flag;
        if (!is_fault) continue;
        const std::string message =
            fmt::format("fix {}: atom {} {} at step {}", one.fix.id, atom.id, guard.cause, clock.step);
        live.stop();
        throw BlowUp(message, clock.step, true);
      }
    }
  }
}

const Observables& Stepper::observe() {
  if (observed_ && has_forces_) return *observed_;
  resume();
  if (are_lists_behind_) build_lists(forces_of(live.current().atoms));
  return observe(live.backend().observe());
}

const Observables& Stepper::observe(const Totals& totals) {
  const bool has_new_volume = live.definition().box.follows_atoms() || plan.steps.motion.box != BoxMotion::kNone;
  if (has_new_volume || adaptation().is_active()) live.renew_tails();
  if (!math::all_finite(totals.channel)) {
    require_finite_atoms(live.current(), clock.step);
    throw BlowUp(fmt::format("the run blew up: the energy or the pressure is not finite at step {}", clock.step),
                 clock.step);
  }
  return observed_.emplace(to_observables(totals, live.problem(), live.definition(), fixes.shares()));
}

void Stepper::run_once(Plan& other, bool changes_atoms) {
  if (!live.is_started()) {
    run_on_host(live.definition(), other, clock);
    return;
  }
  if (!live.is_ahead()) clock_of_atoms_ = clock;
  PassSequence sequence = PassSequence::once(other.steps, clock);
  live.run(other, sequence, false, changes_atoms);
}

LongList<double> Stepper::evaluate(const AtomFormula& formula, const std::vector<double>& cells) {
  PlanBuilder builder(live.definition(), cells);
  const std::string name = "(result)";
  builder.assign(kGroupAll, {{name, formula.at_step(clock.step)}});
  Plan evaluation = builder.finish(false);
  if (live.is_started() && evaluation.steps.cells.size() <= StepPlan::kMostCells) {
    run_once(evaluation);
    return live.take_column(name);
  }
  std::vector<LongList<double>> columns = run_on_host(live.current(), evaluation, clock);
  return std::move(
      columns[std::ranges::find(evaluation.columns, name, &Plan::Column::name) - evaluation.columns.begin()]);
}

std::uint64_t Stepper::position_digest() {
  Digest digest;
  for (const Vec3<double>& position : live.current().atoms.each(&Atom::position)) {
    for (const double coordinate : position.component) digest.add_number(coordinate);
  }
  return digest.value;
}

/// The energies stand for the force field.
std::uint64_t Stepper::force_digest() {
  // Those that were kept are from before the box changed, which a restart cannot know.
  const std::optional<Observables> kept = live.definition().box.is_loose ? std::exchange(observed_, {}) : std::nullopt;
  const Observables now = observe();
  if (kept) observed_ = kept;
  Digest digest{plan.digest};
  for (const double value : {now.pair_energy, now.bond_energy, now.angle_energy, now.kinetic_energy})
    digest.add_number(value);
  for (const double value : force_inputs(plan, false)) digest.add_number(value);
  digest.add(state_hash(live.current()));
  for (const GroupMask groups : live.current().atoms.each(&Atom::groups)) digest.add(groups & plan.groups);
  return digest.value | 1;
}

Memory Stepper::memory() {
  const bool is_relaxed = relaxed_positions_ && *relaxed_positions_ == position_digest();
  // A run with steps to take has no more use for what was recalled.
  const bool has_steps_ahead = has_forces_ && !settings_.minimizes && settings_.ramp_stop > clock.step;
  const bool is_recalled = recalled_ && !has_steps_ahead && forces_of(live.current().atoms) == recalled_->forces;
  const bool has_own_forces = has_forces_ && !is_recalled;
  Memory memory{clock.noise_step, has_own_forces ? states_since_set_up(fixes) : fixes.memory(),
                is_recalled ? recalled_->digest : (has_own_forces ? force_digest() : 0), is_relaxed};
  memory.fixes.erase(kPairMemoryId);
  std::vector<double> pairs = is_recalled ? recalled_->pairs : pair_memory();
  if (memory.force_digest != 0 && !pairs.empty()) memory.fixes[kPairMemoryId] = {"dpd", std::move(pairs)};
  return memory;
}

void Stepper::recall(const Memory& memory) {
  discard_forces();
  clock.noise_step = memory.noise_step;
  fixes.recall(memory.fixes);
  recalled_.reset();
  if (memory.force_digest != 0) recalled_ = {memory.force_digest, forces_of(live.current().atoms), {}};
  if (recalled_ && memory.fixes.contains(kPairMemoryId)) recalled_->pairs = memory.fixes.at(kPairMemoryId).values;
  if (memory.is_relaxed) mark_relaxed();
}

}  // namespace lockstep
