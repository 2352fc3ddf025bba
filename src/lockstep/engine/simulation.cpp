#include "lockstep/engine/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"
#include "lockstep/engine/compiled_fixes.hpp"
#include "lockstep/engine/devices.hpp"
#include "lockstep/engine/diagnosis.hpp"
#include "lockstep/engine/skin_tuner.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

Observables to_observables(const Totals& totals, const Problem& problem, std::size_t atoms) {
  const int dimension = problem.box.dimension;
  Observables result;
  result.tail_energy = problem.tail_energy;
  result.pair_energy = totals.channel[kPairEnergy] * problem.units.energy() + problem.tail_energy;
  result.bond_energy = totals.channel[kBondEnergy] * problem.units.energy();
  const double* kinetic = totals.channel + kKinetic;
  const double twice_kinetic = kinetic[0] + kinetic[1] + kinetic[2];
  result.kinetic_energy = 0.5 * twice_kinetic;
  result.temperature = atoms > 1 ? twice_kinetic / (dimension * static_cast<double>(atoms - 1)) : 0;
  for (int component = 0; component < 6; ++component) {
    result.virial[component] = totals.channel[kVirial + component] * problem.units.energy();
    result.pressure_tensor[component] = (kinetic[component] + result.virial[component]) / problem.box.volume() +
                                        (component < 3 ? problem.tail_pressure : 0);
  }
  // A lone atom has no temperature, and so no kinetic pressure.
  const double trace = (atoms > 1 ? twice_kinetic : 0) + (result.virial[0] + result.virial[1] + result.virial[2]);
  result.pressure = trace / (dimension * problem.box.volume()) + problem.tail_pressure;
  return result;
}

}  // namespace

struct Simulation::State {
  Options options;
  System system;
  std::vector<Fix> fixes;
  FixOutputs outputs;
  double timestep = 0.005;
  double skin = 0.3;
  Clock clock{};
  std::vector<std::string> warnings;

  // These last until the system is edited.
  std::optional<Problem> problem;
  std::unique_ptr<Backend> backend;
  bool backend_is_ahead = false;  // of the atoms in `system`
  Clock clock_of_atoms{};         // while it is
  SkinTuner tuner;

  // These last until anything that the forces depend on changes.
  bool has_forces = false;
  CompiledFixes compiled;
  RunSettings settings;
  std::optional<Observables> observed;

  std::string last_problem_warning;
  bool has_warned_of_strain = false;
  std::int64_t builds_before_run = 0;

  void fetch_atoms() {
    if (std::exchange(backend_is_ahead, false)) backend->store(system.atoms);
  }

  void drop_backend() {
    fetch_atoms();
    backend.reset();
    problem.reset();
    has_forces = false;
  }

  void start_backend() {
    problem.emplace(system, options.precision);
    if (problem->warning != std::exchange(last_problem_warning, problem->warning) && !problem->warning.empty()) {
      warnings.push_back(problem->warning);
    }
    for (Atom& atom : system.atoms) {
      system.box.wrap(atom.position, atom.image);
      if (system.box.dimension == 2) atom.velocity[2] = 0;
    }
    tuner = SkinTuner(skin, problem->cutoff, options.tune);
    backend = make_backend(options, *problem, system.atoms, tuner.skin());
  }

  void execute(PassSequence sequence, bool then_observe) {
    observed.reset();
    if (!std::exchange(backend_is_ahead, true)) clock_of_atoms = clock;
    has_forces = false;
    Outcome outcome;
    try {
      outcome = backend->run(compiled.plan(), sequence, then_observe);
    } catch (...) {
      // Out of memory in the middle of a step, say. Only the atoms that were last fetched are whole.
      backend_is_ahead = false;
      clock = clock_of_atoms;
      drop_backend();
      throw;
    }
    clock = sequence.clock();
    if (outcome.is_strained && !std::exchange(has_warned_of_strain, true)) {
      warnings.push_back(describe_strain(*problem) + " (said once a run)");
    }
    if (outcome.fault) {
      fetch_atoms();
      const std::string message = describe_fault(outcome.fault, clock.step, system, *problem);
      drop_backend();
      throw Error(message);
    }
    compiled.read_outputs(outputs);
    has_forces = true;
  }

  void require_forces() const {
    if (!has_forces) throw Error("there are no forces: something has changed since the last run, or there was none");
  }

  auto find_fix(std::string_view id) { return std::ranges::find(fixes, id, &Fix::id); }
};

Simulation::Simulation(const Options& options) : state_(std::make_unique<State>()) {
  check_options(options);
  state_->options = options;
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Options& Simulation::options() const { return state_->options; }

const System& Simulation::system() const {
  state_->fetch_atoms();
  return state_->system;
}

const System& Simulation::definition() const { return state_->system; }

System& Simulation::edit() {
  state_->drop_backend();
  return state_->system;
}

void Simulation::add_fix(const Fix& fix) {
  check_fix(fix);
  if (const auto earlier = state_->find_fix(fix.id); earlier != state_->fixes.end()) {
    *earlier = fix;
  } else {
    state_->fixes.push_back(fix);
  }
  state_->outputs[fix.id] = first_outputs(fix);
  state_->has_forces = false;
}

void Simulation::remove_fix(std::string_view id) {
  const auto fix = state_->find_fix(id);
  if (fix == state_->fixes.end()) throw Error(fmt::format("there is no fix '{}'", id));
  state_->outputs.erase(fix->id);
  state_->fixes.erase(fix);
  state_->has_forces = false;
}

const std::vector<Fix>& Simulation::fixes() const { return state_->fixes; }

std::vector<double> Simulation::fix_output(std::string_view id) const {
  const auto output = state_->outputs.find(id);
  if (output == state_->outputs.end()) throw Error(fmt::format("there is no fix '{}'", id));
  return output->second;
}

double Simulation::timestep() const { return state_->timestep; }

void Simulation::set_timestep(double timestep) {
  if (!math::is_finite(timestep)) throw Error("the time step is not finite");
  if (timestep != std::exchange(state_->timestep, timestep)) state_->has_forces = false;
}

std::int64_t Simulation::step() const { return state_->clock.step; }

void Simulation::reset_step(std::int64_t step) {
  if (step < 0) throw Error("the step cannot be negative");
  State& state = *state_;
  state.clock.step = step;
  if (!state.has_forces) return;
  // The operations' due steps are counted from the old number.
  state.settings.step = step;
  state.settings.sets_up = false;
  state.compiled = CompiledFixes(state.fixes, state.outputs, state.settings);
}

void Simulation::set_skin(double skin) {
  if (!(skin >= 0)) throw Error("the skin cannot be negative");
  State& state = *state_;
  if (skin == std::exchange(state.skin, skin) || !state.backend) return;
  state.tuner = SkinTuner(skin, state.problem->cutoff, state.options.tune);
  state.backend->set_skin(state.tuner.skin());
}

void Simulation::begin_run(std::int64_t start, std::int64_t stop) {
  State& state = *state_;
  if (!state.backend) state.start_backend();
  state.settings = {state.system.box.dimension, state.timestep, state.clock.step, start, stop, !state.has_forces};
  state.compiled = CompiledFixes(state.fixes, state.outputs, state.settings);
  state.has_warned_of_strain = false;
  if (!state.has_forces) state.execute(PassSequence::set_up(state.compiled.plan(), state.clock), false);
  state.builds_before_run = state.backend->costs().list_builds;
}

void Simulation::advance(std::int64_t steps, bool then_observe) {
  State& state = *state_;
  state.require_forces();
  constexpr std::int64_t kLastStep = std::numeric_limits<std::int64_t>::max() / 2;
  if (steps < 0 || steps > kLastStep - state.clock.step) throw Error(fmt::format("cannot take {} steps", steps));
  while (steps > 0) {
    const std::int64_t stretch = std::min(steps, state.tuner.steps_until_choice());
    steps -= stretch;
    state.execute(PassSequence::steps(state.compiled.plan(), state.clock, stretch), then_observe && steps == 0);
    if (state.tuner.record(stretch, state.backend->costs())) state.backend->set_skin(state.tuner.skin());
  }
}

void Simulation::run(std::int64_t steps) {
  begin_run(step(), step() + steps);
  advance(steps);
}

bool Simulation::has_forces() const { return state_->has_forces; }

const Observables& Simulation::observe() {
  State& state = *state_;
  state.require_forces();
  if (!state.observed) {
    const Totals totals = state.backend->observe();
    if (!math::all_finite(totals.channel)) {
      throw Error(
          fmt::format("the run blew up: the energy or the pressure is not finite at step {}", state.clock.step));
    }
    state.observed = to_observables(totals, *state.problem, state.system.atoms.size());
  }
  return *state.observed;
}

std::vector<std::string> Simulation::take_warnings() { return std::exchange(state_->warnings, {}); }

RunStatistics Simulation::statistics() const {
  if (!state_->backend) return {};
  const BackendStatistics backend = state_->backend->statistics();
  return {backend.name, backend.threads, backend.bytes,
          state_->backend->costs().list_builds - state_->builds_before_run, state_->tuner.skin()};
}

}  // namespace lockstep
