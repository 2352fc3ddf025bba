#include "lockstep/engine/simulation.hpp"

#include <algorithm>
#include <utility>

#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/run_moment.hpp"
#include "lockstep/engine/stepper.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

Simulation::Simulation(const Options& options) : stepper_(std::make_unique<Stepper>(options)) {
  check_options(options);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Options& Simulation::options() const { return stepper_->live.options(); }

const System& Simulation::system() const { return stepper_->live.current(); }

const System& Simulation::definition() const { return stepper_->live.definition(); }

Depot* Simulation::depot() const { return depot_for(options()); }

void Simulation::stow() { lockstep::stow(stepper_->live.definition(), depot()); }

System& Simulation::edit() {
  stepper_->has_new_members = true;
  stepper_->discard_forces();
  return stepper_->stop();
}

void Simulation::set_groups(std::span<const GroupMask> groups) {
  GroupMask changed = 0;
  for (auto mask = groups.begin(); const GroupMask present : definition().atoms.each(&Atom::groups))
    changed |= present ^ *mask++;
  if (changed == 0) return;
  LiveSystem& live = stepper_->live;
  const GroupMask in_exclusions = changed & definition().force_field.exclusions.groups_named();
  const bool stays_started =
      is_intervening() && live.is_started() && in_exclusions == 0 && live.backend().regroup(groups);
  System& system = stays_started ? live.definition() : stepper_->stop();
  const bool is_in_plan = (changed & stepper_->plan.groups) != 0;
  stepper_->has_new_members |= is_in_plan;
  if (is_in_plan || in_exclusions != 0 || is_intervening()) discard_forces();
  for (auto mask = groups.begin(); Atom & atom : system.atoms.change_each()) atom.groups = *mask++;
}

void Simulation::set_column(const std::string& name, LongList<double> values) {
  stepper_->live.set_column(name, std::move(values));
}

void Simulation::remove_column(std::string_view name) {
  stepper_->live.remove_column(std::string(name));
  if (std::ranges::count(stepper_->plan.columns, name, &Plan::Column::name) > 0) discard_forces();
}

void Simulation::set_on_loss(OnLoss response) { stepper_->on_loss = response; }

void Simulation::add_fix(const Fix& fix) {
  if (fix.is_one_of<Adapt>()) edit();
  stepper_->fixes.add(fix, stepper_->live);
  discard_forces();
}

void Simulation::update_fix(const Fix& fix) { stepper_->fixes.update(fix); }

void Simulation::remove_fix(std::string_view id) {
  if (std::ranges::any_of(fixes(), &Fix::is_one_of<Adapt>)) edit();
  stepper_->fixes.remove(id, stepper_->live);
  discard_forces();
}

const std::vector<Fix>& Simulation::fixes() const { return stepper_->fixes.all(); }

std::vector<double> Simulation::fix_output(std::string_view id) const { return stepper_->fixes.output(id); }

double Simulation::timestep() const { return stepper_->timestep; }

void Simulation::set_timestep(double timestep) {
  if (!math::is_finite(timestep)) throw Error("the time step is not finite");
  if (timestep != std::exchange(stepper_->timestep, timestep)) discard_forces();
}

std::int64_t Simulation::step() const { return stepper_->clock.step; }

void Simulation::reset_step(std::int64_t step) {
  if (step < 0) throw Error("the step cannot be negative");
  stepper_->reset_step(step);
}

void Simulation::set_skin(double skin) {
  if (!(skin >= 0)) throw Error("the skin cannot be negative");
  stepper_->live.set_skin(skin);
}

void Simulation::begin_run(std::int64_t start, std::int64_t stop) { stepper_->begin_run(start, stop); }

void Simulation::advance(std::int64_t steps, bool then_observe) { stepper_->advance(steps, then_observe); }

void Simulation::advance(std::int64_t steps, bool then_observe, const std::function<void()>& intervene) {
  stepper_->advance(steps - 1, false);
  stepper_->advance(1, then_observe, &intervene);
}

bool Simulation::is_intervening() const { return stepper_->is_intervening; }

std::uint64_t Simulation::noise_step() const { return stepper_->clock.noise_step; }

void Simulation::end_run() { stepper_->end_run(); }

void Simulation::run(std::int64_t steps) {
  begin_run(step(), step() + steps);
  advance(steps);
  end_run();
}

bool Simulation::has_forces() const { return stepper_->has_forces(); }

void Simulation::discard_forces() { stepper_->discard_forces(); }

const Observables& Simulation::observe() { return stepper_->observe(); }

bool Simulation::has_observed() const { return stepper_->has_observed(); }

std::uint64_t Simulation::revision() const { return stepper_->revision; }

std::vector<double> Simulation::sum(const AtomSelection& selection, std::span<const AtomFormula> formulas) {
  std::vector<AtomFormula> terms;
  for (const AtomFormula& formula : formulas) terms.push_back(formula.at_step(step()));
  PlanBuilder builder(definition());
  if (!selection.region.is_everywhere()) {
    const AtomFormula inside = builder.bound(AtomFormula::in_region(selection.region));
    for (AtomFormula& term : terms) term = AtomFormula::choose(inside, term, 0);
  }
  const Cell totals = builder.sum(terms, selection.group);
  Plan plan = builder.finish();
  stepper_->run_once(plan);
  const auto first = plan.steps.cells.begin() + totals;
  return {first, first + std::ssize(terms)};
}

std::vector<double> Simulation::evaluate(const AtomFormula& formula) { return stepper_->evaluate(formula).released(); }

std::vector<double> Simulation::fix_shares(std::optional<int> component) {
  std::vector<double> shares(definition().atoms.size());
  for (const CompiledFix& one : stepper_->fixes.compiled()) {
    for (const CompiledFix::Share& share : one.shares) {
      if (component ? share.terms.size() == 1 : !one.fix.counts_energy) continue;
      const AtomFormula& term = component ? share.terms[*component] : share.terms.back();
      const LongList<double> values = stepper_->evaluate(
          AtomFormula::choose(AtomFormula::in_group(one.fix.group), term, 0), stepper_->plan.steps.cells);
      for (auto sum = shares.begin(); const double value : values.each()) *sum++ += value;
    }
  }
  return shares;
}

Memory Simulation::memory() const { return stepper_->memory(); }

void Simulation::recall(const Memory& memory) { stepper_->recall(memory); }

bool Simulation::is_recalling() const { return stepper_->is_recalling(); }

void Simulation::take_up(const Memory& memory) { stepper_->take_up(memory); }

RunMoment Simulation::moment() { return stepper_->moment(); }

void Simulation::continue_run(const RunMoment& moment) { stepper_->continue_run(moment); }

std::vector<std::string> Simulation::take_warnings() { return std::exchange(stepper_->warnings, {}); }

RunStatistics Simulation::statistics() const {
  const LiveSystem& live = stepper_->live;
  if (!live.is_started()) return {};
  const BackendStatistics backend = live.backend().statistics();
  return {backend.name,
          backend.threads,
          backend.bytes,
          live.list_builds() - stepper_->builds_before_run,
          live.skin(),
          live.times(),
          backend.bytes_of_other_ranks,
          backend.traffic};
}

}  // namespace lockstep
