#include "lockstep/engine/live_system.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "lockstep/backend/frame.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/host_formulas.hpp"
#include "lockstep/model/spheres.hpp"

namespace lockstep {
namespace {

constexpr std::int64_t kStepsBetweenSpans = 1000;

/// In atom-steps, which count only in stretches that make up for a GPU's launch.
constexpr double kWorkOfLongRun = 5e6;
constexpr std::int64_t kLeastUnbrokenSteps = 50;

/// If not, the cells are folded to the span that the atoms occupy, and must follow it.
bool fills_box(const ListGeometry& geometry) {
  for (int axis = 0; axis < geometry.dimension; ++axis) {
    if (2 * geometry.occupied[axis] < geometry.box_length[axis]) return false;
  }
  return true;
}

/// As opposed to the little that the last change of the box has left it outside.
bool is_far_outside(const Box& box, const Vec3<double>& position) {
  const Vec3<double> place = box.upright(position);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(std::abs(place[axis] - 0.5 * (box.lo[axis] + box.hi[axis])) < 0.75 * box.length(axis))) return true;
  }
  return false;
}

}  // namespace

const System& LiveSystem::current() {
  if (std::exchange(is_ahead_, false)) {
    const bool stays_stowed = on_ranks() != nullptr && system_.atoms.depot() != nullptr;
    stays_stowed ? on_ranks()->store_stowed(system_.atoms) : backend_->store(system_.atoms);
  }
  for (auto& [name, column] : columns_) {
    if (std::exchange(column.is_ahead, false)) system_.columns[name] = values_of(column);
  }
  return system_;
}

LongList<double> LiveSystem::values_of(const Column& column) {
  if (on_ranks() != nullptr) return on_ranks()->values_of(*column.storage);
  std::vector<double> values(system_.atoms.size());
  column.storage->read(std::as_writable_bytes(std::span(values)));
  return values;
}

const Problem& LiveSystem::whole_problem() {
  if (lacks_lists_) problem_->list_by_atom(system_, system_.atoms.size());
  lacks_lists_ = false;
  return *problem_;
}

std::unique_ptr<Problem> LiveSystem::make_problem(Precision precision) {
  const auto swap_fields = [&] {
    if (for_units_) std::swap(system_.force_field, *for_units_);
  };
  std::unique_ptr<Problem> problem;
  swap_fields();
  try {
    problem = std::make_unique<Problem>(Problem::constants_of(system_, precision));
  } catch (...) {
    swap_fields();
    throw;
  }
  swap_fields();
  // Ranks make their own.
  lacks_lists_ = depot_for(options_) != nullptr;
  if (!lacks_lists_) problem->list_by_atom(system_, system_.atoms.size());
  problem->masses = inertial_masses(system_);
  return problem;
}

void LiveSystem::start(Precision precision, std::optional<ForceField> for_units) {
  if (!system_.spheres.empty()) require_masses(system_);
  lockstep::shrink_box(system_);
  for_units_ = std::move(for_units);
  problem_ = make_problem(precision);
  Spans positions;
  for (Atom& atom : system_.atoms.change_each()) {
    if (!system_.box.is_loose || is_far_outside(system_.box, atom.position))
      system_.box.wrap(atom.position, atom.image);
    if (system_.box.dimension == 2) atom.velocity[2] = 0;
    positions.add(atom.position);
  }
  widen_frame(*problem_, positions);
  system_.box.open_reach = problem_->box.open_reach;
  geometry_ = list_geometry(*problem_, positions);
  tuner_ = SkinTuner(first_skin_, problem_->cutoff, options_.tune);
  backend_ = make_backend(options_, *problem_, system_, {geometry_, tuner_.skin()}, is_long_run_);
}

System& LiveSystem::stop() {
  current();
  abandon();
  return system_;
}

void LiveSystem::abandon() {
  earlier_builds_ = list_builds();
  earlier_times_ = times();
  if (std::exchange(is_ahead_, false)) system_.box = box_of_atoms_;
  tail_of_unit_volume_.reset();
  columns_.clear();
  backend_.reset();
  problem_.reset();
}

void LiveSystem::retie() {
  const Precision precision = problem_->precision;
  if (on_ranks() == nullptr) {
    std::unique_ptr<Problem> problem = make_problem(precision);
    const bool has_same_units =
        problem->units.length == problem_->units.length && problem->units.force == problem_->units.force;
    if (has_same_units && backend_->retie(*problem, system_.atoms)) {
      problem_ = std::move(problem);
      tail_of_unit_volume_.reset();
      return;
    }
  }
  stop();
  start(precision, for_units_);
}

LiveSystem::Column& LiveSystem::attached(const std::string& name) {
  Column& column = columns_[name];
  if (column.storage) return column;
  LongList<double> values = column_values(system_, name);
  if (on_ranks() != nullptr) {
    column.storage = on_ranks()->keep_column(std::move(values));
  } else {
    values.resize(values.size() + kColumnSlack);
    column.storage = backend_->keep(std::as_bytes(std::span(values.whole())));
  }
  return column;
}

const double* LiveSystem::column_address(const std::string& name) {
  return reinterpret_cast<const double*>(attached(name).storage->address());
}

void LiveSystem::attach_columns(Plan& plan) {
  for (const Plan::Column& wanted : plan.columns) {
    Column& column = attached(wanted.name);
    column.is_ahead |= wanted.is_written;
    plan.steps.cells[wanted.cell] = std::bit_cast<double>(column.storage->address());
  }
}

Outcome LiveSystem::run(Plan& plan, PassSequence& sequence, bool then_observe, bool changes_atoms) {
  attach_columns(plan);
  if (!is_ahead_) box_of_atoms_ = system_.box;
  is_ahead_ |= changes_atoms;
  if (plan.steps.motion.box == BoxMotion::kNone) return backend_->run(plan.steps, sequence, then_observe);
  give_box(plan);
  const Outcome outcome = backend_->run(plan.steps, sequence, then_observe);
  if (!outcome.fault) take_box(plan);
  return outcome;
}

void LiveSystem::shrink_box() {
  if (system_.atoms.empty() || !system_.box.follows_atoms()) return;
  const Spans positions = backend_->spans(AtomVector::position);
  system_.box.shrink_to(positions.least, positions.largest);
}

void LiveSystem::renew_tails() {
  const Tails tails = Problem::tails(system_, system_.force_field.pair);
  problem_->tail_energy = tails.energy;
  problem_->tail_pressure = tails.pressure;
}

std::int64_t LiveSystem::steps_until_tuning() const {
  const std::int64_t steps = tuner_.steps_until_choice();
  return fills_box(geometry_) ? steps : std::min(steps, 2 * kStepsBetweenSpans - steps_since_spans_);
}

bool LiveSystem::turns_to_gpu() {
  if (is_long_run_ || unbroken_work_ < kWorkOfLongRun) return false;
  is_long_run_ = true;
  const std::size_t atoms = system_.atoms.size();
  return prefers_gpu(options_, *problem_, atoms, true) && !prefers_gpu(options_, *problem_, atoms, false);
}

void LiveSystem::tune(std::int64_t steps) {
  if (steps >= kLeastUnbrokenSteps)
    unbroken_work_ += static_cast<double>(steps) * static_cast<double>(system_.atoms.size());
  bool has_changed = tuner_.record(steps, backend_->costs());
  steps_since_spans_ += steps;
  if (steps_since_spans_ >= kStepsBetweenSpans && !fills_box(geometry_)) {
    const ListGeometry now = list_geometry(*problem_, backend_->spans(AtomVector::position));
    for (int axis = 0; axis < now.dimension; ++axis) {
      has_changed |= std::abs(now.occupied[axis] - geometry_.occupied[axis]) > 0.05 * geometry_.occupied[axis];
    }
    if (has_changed) geometry_ = now;
  }
  steps_since_spans_ %= kStepsBetweenSpans;
  if (has_changed) backend_->set_lists({geometry_, tuner_.skin()});
}

void LiveSystem::set_skin(double skin) {
  if (skin == std::exchange(first_skin_, skin) || !backend_) return;
  tuner_ = SkinTuner(skin, problem_->cutoff, options_.tune);
  backend_->set_lists({geometry_, tuner_.skin()});
}

BackendTimes LiveSystem::times() const {
  // The costs of a GPU are weighted counts of cycles.
  if (!backend_ || !backend_->statistics().name.starts_with("cpu")) return earlier_times_;
  const Costs costs = backend_->costs();
  return {earlier_times_.forces + costs.pairs, earlier_times_.lists + costs.building};
}

void LiveSystem::set_column(const std::string& name, LongList<double> values) {
  columns_.erase(name);
  values.stow(system_.atoms.depot());
  system_.columns[name] = std::move(values);
}

LongList<double> LiveSystem::take_column(const std::string& name) {
  LongList<double> values = values_of(columns_.at(name));
  columns_.erase(name);
  return values;
}

void LiveSystem::remove_column(const std::string& name) {
  columns_.erase(name);
  system_.columns.erase(name);
}

}  // namespace lockstep
