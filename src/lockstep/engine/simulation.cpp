#include "lockstep/engine/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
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
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {
namespace {

Observables to_observables(const Totals& totals, const Problem& problem, std::size_t atoms) {
  const int dimension = problem.box.dimension;
  Observables result;
  result.tail_pressure = problem.tail_pressure;
  result.tail_energy = problem.tail_energy;
  result.pair_energy = totals.channel[kPairEnergy] * problem.units.energy() + problem.tail_energy;
  result.bond_energy = totals.channel[kBondEnergy] * problem.units.energy();
  const double* kinetic = totals.channel + kKinetic;
  const double twice_kinetic = kinetic[0] + kinetic[1] + kinetic[2];
  result.kinetic_energy = 0.5 * twice_kinetic;
  result.temperature = atoms > 1 ? twice_kinetic / (dimension * static_cast<double>(atoms - 1)) : 0;
  for (int component = 0; component < 6; ++component) {
    result.kinetic_tensor[component] = kinetic[component];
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

void Simulation::set_groups(std::span<const GroupMask> groups) {
  Atoms& atoms = edit().atoms;
  for (std::size_t index = 0; index < atoms.size(); ++index) atoms[index].groups = groups[index];
}

void Simulation::set_column(const std::string& name, std::vector<double> values) {
  state_->system.columns[name] = std::move(values);
}

void Simulation::remove_column(std::string_view name) { state_->system.columns.erase(std::string(name)); }

void Simulation::set_on_loss(OnLoss /*response*/) {}

Memory Simulation::memory() const { return {.noise_step = state_->clock.noise_step, .fixes = {}}; }

void Simulation::recall(const Memory& memory) { state_->clock.noise_step = memory.noise_step; }

std::vector<double> Simulation::sum(const AtomSelection& selection, std::span<const AtomFormula> formulas) {
  const System& now = system();
  std::vector<double> sums;
  for (const AtomFormula& formula : formulas) {
    reduce::Accumulator total{};
    for (std::size_t index = 0; index < now.atoms.size(); ++index) {
      const Atom& atom = now.atoms[index];
      if (!selection.contains(atom)) continue;
      std::vector<double> s;
      for (const AtomFormula::Term& t : formula.terms()) {
        const auto u = now.box.unwrapped(atom.position, atom.image);
        const double p[] = {atom.position[0],
                            atom.position[1],
                            atom.position[2],
                            u[0],
                            u[1],
                            u[2],
                            atom.velocity[0],
                            atom.velocity[1],
                            atom.velocity[2],
                            atom.force[0],
                            atom.force[1],
                            atom.force[2],
                            now.mass_of(atom),
                            1.0 * atom.type,
                            1.0 * atom.id,
                            1.0 * atom.molecule,
                            atom.charge};
        if (t.opcode == Opcode::number)
          s.push_back(t.number.value(step()));
        else if (t.opcode == Opcode::property)
          s.push_back(p[static_cast<int>(t.property)]);
        else if (t.opcode == Opcode::column)
          s.push_back(index < now.columns.at(t.column).size() ? now.columns.at(t.column)[index] : 0);
        else if (t.opcode <= Opcode::in_region)
          s.push_back(t.selection.contains(atom));
        else if (t.opcode < Opcode::add) {
          const double a = s.back();
          const double r[] = {-a,          1.0 * !a,    std::abs(a),   std::sqrt(a), std::exp(a),  std::log(a),
                              std::sin(a), std::cos(a), std::floor(a), std::ceil(a), std::round(a)};
          s.back() = r[static_cast<int>(t.opcode) - static_cast<int>(Opcode::negate)];
        } else {
          const double b = s.back();
          s.pop_back();
          const double a = s.back();
          const double r[] = {a + b,
                              a - b,
                              a * b,
                              a / b,
                              t.opcode == Opcode::power ? std::pow(a, b) : 0,
                              1.0 * (a < b),
                              1.0 * (a <= b),
                              1.0 * (a == b),
                              1.0 * (a && b),
                              1.0 * (a || b)};
          s.back() = r[static_cast<int>(t.opcode) - static_cast<int>(Opcode::add)];
        }
      }
      total.add(s.back());
    }
    sums.push_back(total.round() + 0.0);
  }
  return sums;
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
