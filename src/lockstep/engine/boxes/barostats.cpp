#include <fmt/core.h>

#include <algorithm>

#include "lockstep/engine/boxes/pressure_goal.hpp"
#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

using operation::Piston;
using operation::PistonRule;
using operation::PistonState;

/// A barostat flips later than a deformation, so that a box that hovers about half a period does not flip each step.
constexpr double kSteepestUnderPressure = 0.6;

constexpr Cell cell_at(std::size_t offset) { return static_cast<Cell>(offset / sizeof(double)); }

Vec3<double> fixed_point_of(const PressureControl& control, const Box& box) {
  return control.fixed_point.value_or(
      Vec3<double>{0.5 * (box.lo[0] + box.hi[0]), 0.5 * (box.lo[1] + box.hi[1]), 0.5 * (box.lo[2] + box.hi[2])});
}

/// The components that a fix reports, in LAMMPS's order.
std::vector<int> reported_components(const PressureControl& control, int dimension) {
  if (control.is_isotropic(dimension)) return {0};
  return control.sets_tilts() ? std::vector{0, 1, 2, 5, 4, 3} : std::vector{0, 1, 2};
}

/// The energy of the barostat, then its strains, rates and chain, then the energies of those.
struct PistonOutputs {
  PistonOutputs(const Piston& piston, const std::vector<int>& components, const double* cells) {
    const auto& own = in_cells<PistonState>(cells, piston.state);
    const Triangular edges = Triangular::edges(in_cells<MovingBox>(cells, piston.box).shape);
    const auto step = static_cast<std::int64_t>(own.step);
    const StoredEnergy stored =
        stored_energy(piston.goal, step, edges, own.reference, piston.goal.volume(own.reference));
    const double heat = cells[piston.mass_heat];
    energy = stored.of_volume + stored.of_strain;
    for (int at = 0; at < 6; ++at) energy += 0.5 * piston.twice_kinetic(own, at, heat);
    const double axes_in_each = components.size() == 1 ? piston.goal.dimension : 1;
    for (const int at : components) motion.push_back(own.strain[at]);
    for (const int at : components) motion.push_back(own.rate[at]);
    for (const int at : components)
      energies.push_back(at < 3 && piston.goal.is_set[at] ? axes_in_each * stored.of_volume * piston.goal.per_set_axis
                                                          : 0);
    for (const int at : components) energies.push_back(0.5 * axes_in_each * piston.twice_kinetic(own, at, heat));

    const int links = piston.chain.length;
    const double* const chain = cells + piston.chain.chain;
    motion.insert(motion.end(), chain, chain + 2 * links);
    for (int at = 0; at < 2 * links; ++at) {
      energies.push_back(at < links ? cells[piston.chain.heat.target] * chain[at]
                                    : 0.5 * heat * chain[at] * chain[at] / piston.chain.stiffness);
      energy += energies.back() * (at == 0 ? piston.chain_degrees : 1);
    }
    if (!piston.goal.is_hydrostatic) energies.push_back(stored.of_strain);
  }

  double energy;
  std::vector<double> motion;
  std::vector<double> energies;
};

Piston piston_for(const Barostat& style, const System& system, const Ramp& progress, double timestep) {
  const PressureControl& control = style.control;
  const auto atoms = static_cast<double>(system.atoms.size());
  Piston piston{};
  piston.goal = pressure_goal(control, system, progress);
  piston.goal.is_loaded = {true, true, true};
  piston.goal.is_hydrostatic = control.is_hydrostatic(system.box.dimension);
  double quickest = HUGE_VAL;
  for (int at = 0; at < 6; ++at) {
    if (!control.targets[at]) continue;
    const double time = control.targets[at]->damping_time;
    piston.stiffness[at] = 1 / (piston.slackness[at] = time * time);
    quickest = std::min(quickest, time);
    piston.chain_degrees += 1;
  }
  piston.is_isotropic = control.is_isotropic(system.box.dimension);
  if (piston.is_isotropic) piston.chain_degrees = 1;
  const double loop_step = timestep / style.loops;
  piston.chain = {{},
                  style.length,
                  style.loops,
                  0,
                  1 / (quickest * quickest),
                  0.25 * loop_step,
                  1 - loop_step * style.drag / quickest};
  piston.mass_count = atoms + 1;
  piston.per_degree = style.is_exact && atoms > 0 ? piston.goal.per_set_axis / atoms : 0;
  piston.half_timestep = 0.5 * timestep;
  piston.reset_every = piston.goal.is_hydrostatic ? 0 : control.reset_every;
  piston.is_triclinic = system.box.is_triclinic;
  return piston;
}

}  // namespace

/// Into six cells, of which it fills as few as the control needs.
void FixCompiler::measure_tensor(const Reading& reading, const PressureControl& control, Cell tensor, Due due) {
  const Thermometer& thermometer = reading.thermometer;
  const GroupMask group = thermometer.atoms.group;
  if (thermometer.is_plain() && control.is_isotropic(system_.box.dimension)) {
    Reading into_tensor = reading;
    into_tensor.twice_kinetic = tensor;
    measure(into_tensor, due);
  } else if (thermometer.is_plain() && thermometer.axes == kAllAxes && !control.sets_tilts()) {
    plan_.sum(operation::SumKineticByAxis{}, group, tensor, due);
  } else {
    const bool needs_bias = thermometer.removes_drift || thermometer.bins || !thermometer.atoms.region.is_everywhere();
    if (needs_bias) measure(reading, due);
    const Triple thermal = thermal_velocity(reading);
    plan_.sum(products(F(inertia) * thermal, thermal), group, tensor, needs_bias ? Due{} : due);
  }
}

void FixCompiler::map_velocities(const Reading& reading, Cell matrix) {
  if (reading.thermometer.is_plain() && reading.thermometer.axes == kAllAxes) {
    plan_.add(operation::MapVelocity{matrix}, fix_.group);
    return;
  }
  const Triple thermal = thermal_velocity(reading);
  plan_.assign(fix_.group, set(vx, property(vx) - thermal + times(matrix, thermal), reading.thermometer.axes));
}

void FixCompiler::operator()(const Barostat& style) {
  const PressureControl& control = style.control;
  const int links = style.thermostat ? style.thermostat->length : 0;
  const auto reading_size = static_cast<Cell>(reading_cells());
  const bool is_new = state_.empty();
  const Cell first = state(kCellsOf<PistonState> + 3 * style.length + reading_size + 3 * links);
  const Cell readings = first + kCellsOf<PistonState> + 3 * style.length;
  const Reading heat = reading(readings);
  const Cell kinetic = first + cell_at(offsetof(PistonState, kinetic));
  const Cell drag_on_atoms = first + cell_at(offsetof(PistonState, drag_on_atoms));
  auto& own = plan_.at_cell<PistonState>(first);
  if (is_new || !(own.reference.diagonal[0] > 0)) {
    own.reference = Triangular::edges(system_.box.shape());
    own.fixed_point = fixed_point_of(control, system_.box);
  }

  Piston piston = piston_for(style, system_, ramp(0, 1), run_.timestep);
  piston.state = first;
  piston.box = plan_.moving_box();
  piston.scales = plan_.take_virial(first + cell_at(offsetof(PistonState, virial)), control.sets_tilts());
  piston.maps = plan_.new_cells(2 * kCellsOf<AffineMap>);
  piston.is_measured_again = run_.changes_velocities || heat.thermometer.atoms.group != fix_.group ||
                             !heat.thermometer.atoms.region.is_everywhere();
  const std::optional<double> given = style.temperature  ? style.temperature
                                      : style.thermostat ? std::optional(style.thermostat->start_temperature)
                                                         : std::nullopt;
  piston.mass_heat = given ? plan_.constant(system_.units.boltzmann * *given)
                           : first + cell_at(offsetof(PistonState, first_temperature));
  plan_.at(Stage::on_forces);
  std::optional<operation::ChainRule> chain;
  if (style.thermostat) chain = chain_rule(*style.thermostat, heat, readings + reading_size);
  piston.chain.chain = first + kCellsOf<PistonState>;
  piston.chain.heat = {heat.twice_kinetic, heat.degrees_of_freedom, chain ? chain->heat.target : piston.mass_heat, 0};
  const Cell settings = plan_.new_cells(kCellsOf<Piston>);
  plan_.at_cell<Piston>(settings) = piston;
  if (style.flips && system_.box.is_triclinic)
    plan_.allow_flips(kSteepestUnderPressure).companion = first + cell_at(offsetof(PistonState, reference));

  plan_.with_first_sum([&] {
    measure_tensor(heat, control, kinetic, at_set_up());
    plan_.add(PistonRule{settings, PistonRule::When::set_up});
    if (chain) plan_.add(chain->without_loops());
  });
  if (!given && !run_.minimizes) result_.needs_heat = piston.mass_heat;

  plan_.at(Stage::first_half);
  if (chain) begin_chain_step(*style.thermostat, heat, *chain);
  if (piston.is_measured_again) measure_tensor(heat, control, kinetic);
  plan_.add(PistonRule{settings, PistonRule::When::first_half});
  map_velocities(heat, drag_on_atoms);
  const operation::Kick kick{0.5 * run_.timestep};
  plan_.add(operation::MapPosition{piston.maps}, control.dilated);
  plan_.add(operation::KickAndDrift{kick, run_.timestep}, fix_.group);
  plan_.add(operation::MapPosition{piston.maps + kCellsOf<AffineMap>}, control.dilated);

  plan_.at(Stage::second_half);
  plan_.add(kick, fix_.group);
  map_velocities(heat, drag_on_atoms);
  measure_tensor(heat, control, kinetic);
  plan_.add(PistonRule{settings, PistonRule::When::second_half});
  if (chain) {
    plan_.add(*chain);
    scale(heat, chain->heat.factor);
  }

  result_.is_thermostat = true;
  result_.outputs = [=, components = reported_components(control, system_.box.dimension)](const double* cells) {
    const PistonOutputs parts(piston, components, cells);
    std::vector<double> all = chain ? chain_outputs(*chain, cells) : std::vector<double>{0};
    all[0] += parts.energy;
    all.insert(all.begin() + 1 + 2 * links, parts.motion.begin(), parts.motion.end());
    all.insert(all.end(), parts.energies.begin(), parts.energies.end());
    return all;
  };
}

void FixCompiler::operator()(const BerendsenBarostat& style) {
  const PressureControl& control = style.control;
  const Reading heat = reading(plan_.new_cells(reading_cells()));
  operation::WeakCoupling rule{};
  rule.goal = plan_.new_cells(kCellsOf<operation::PressureGoal>);
  plan_.at_cell<operation::PressureGoal>(rule.goal) = pressure_goal(control, system_, ramp(0, 1));
  rule.kinetic = plan_.new_cells(6);
  rule.virial = plan_.new_cells(6);
  rule.scales = plan_.take_virial(rule.virial, false);
  rule.box = plan_.moving_box();
  rule.map = plan_.new_cells(kCellsOf<AffineMap>);
  const double modulus = style.modulus / system_.units.pressure_per_density;
  for (int axis = 0; axis < 3; ++axis) {
    if (control.targets[axis]) rule.compliance[axis] = run_.timestep / (control.targets[axis]->damping_time * modulus);
  }
  // The virial of a set-up needs a sum to travel with.
  plan_.at(Stage::on_forces);
  plan_.sum(operation::SumKinetic{}, fix_.group, plan_.new_cells(1), at_set_up());
  plan_.at(Stage::end_of_step);
  measure_tensor(heat, control, rule.kinetic);
  plan_.at(Stage::closing);
  plan_.add(rule);
  plan_.add(operation::MapPosition{rule.map}, control.dilated);
}

/// The minimiser moves the box: see minimize/box_freedom.hpp.
void FixCompiler::operator()(const BoxRelaxation& style) {
  const Cell first = state(kCellsOf<RelaxationState>);
  result_.is_set_up_by_host = true;
  result_.outputs = [](const double* /*cells*/) { return std::vector<double>{0}; };
  if (!run_.minimizes) return;
  const operation::PressureGoal goal = pressure_goal(style.control, system_, ramp(0, 1));
  const Triangular edges = Triangular::edges(system_.box.shape());
  auto& own = plan_.at_cell<RelaxationState>(first);
  if (!(own.reference.diagonal[0] > 0)) own = {edges, fixed_point_of(style.control, system_.box), 0};
  if (run_.step == run_.ramp_start && !run_.is_mid_step) own.first_volume = goal.volume(edges);
  result_.outputs = [=, box = plan_.moving_box()](const double* cells) {
    const auto& kept = in_cells<RelaxationState>(cells, first);
    const StoredEnergy stored = stored_energy(goal, 0, Triangular::edges(in_cells<MovingBox>(cells, box).shape),
                                              kept.reference, kept.first_volume);
    return std::vector{stored.of_volume + stored.of_strain};
  };
}

}  // namespace lockstep::formulas
