#include <fmt/core.h>

#include <cmath>

#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

Vec3<bool> as_vector(const std::array<bool, 3>& axes) { return {axes[0], axes[1], axes[2]}; }

}  // namespace

std::vector<double> chain_outputs(const operation::ChainRule& rule, const double* cells) {
  const int length = rule.length;
  std::vector<double> outputs(1 + 4 * length);
  for (int link = 0; link < length; ++link) {
    const double energy = cells[rule.heat.target] * (link == 0 ? cells[rule.heat.degrees_of_freedom] : 1);
    const double position = cells[rule.chain + link];
    const double velocity = cells[rule.chain + length + link];
    const double kinds[] = {position, velocity, energy * position, 0.5 * energy * velocity * velocity / rule.stiffness};
    for (int kind = 0; kind < 4; ++kind) outputs[1 + kind * length + link] = kinds[kind];
    outputs[0] += kinds[2] + kinds[3];
  }
  return outputs;
}

/// As an energy.
Parameter FixCompiler::target(double start, double stop, const std::optional<Parameter>& replacement) const {
  const double boltzmann = system_.units.boltzmann;
  if (!replacement) {
    if (start == stop) return boltzmann * start;
    return {[ramp = ramp(boltzmann * start, boltzmann * stop)](std::int64_t step) { return ramp.at(step); }, false};
  }
  const auto checked = [=, given = *replacement, id = fix_.id](std::int64_t step) {
    const double temperature = given.value(step);
    if (temperature >= 0) return boltzmann * temperature;
    throw Error(fmt::format("fix {}: the target temperature is negative at step {}: {}", id, step, temperature));
  };
  return replacement->varies() ? Parameter(checked, replacement->reads_state) : checked(run_.step);
}

FixCompiler::Reading FixCompiler::reading(Cell cells, std::optional<double> removed_degrees) {
  Thermometer thermometer =
      fix_.thermometer.value_or(Thermometer{.atoms = {fix_.group}, .removed_degrees = removed_degrees});
  thermometer.removes_flow &= plan_.moves_box();
  if (!thermometer.atoms.region.is_everywhere()) return {thermometer, cells, cells + 4, cells + 1};
  const double degrees = thermometer.degrees_of_freedom(system_.box.dimension, count(thermometer.atoms.group));
  return {thermometer, cells, plan_.constant(degrees), cells + 1, cells + Reading::kCells};
}

void FixCompiler::measure(const Reading& reading, Due due) {
  const Thermometer& thermometer = reading.thermometer;
  const AtomSelection& atoms = thermometer.atoms;
  if (thermometer.removes_flow)
    return plan_.sum(operation::SumPeculiar{plan_.box_to_read()}, atoms.group, reading.twice_kinetic, due);
  if (thermometer.has_profile()) return measure_beside_profile(reading, due);
  if (thermometer.is_plain()) {
    plan_.sum(operation::SumKinetic{as_vector(thermometer.axes)}, atoms.group, reading.twice_kinetic, due);
    return;
  }
  const F inside = plan_.bound(F::in_region(atoms.region));
  const Triple velocity = on_axes(property(vx), thermometer.axes);
  const Triple momentum = inside * inertia * velocity;
  std::vector<F> terms{dot(momentum, velocity), inside};
  if (thermometer.removes_drift) terms.insert(terms.end(), {inside * inertia, momentum[0], momentum[1], momentum[2]});
  const Cell sums = plan_.sum(terms, atoms.group, due);

  const Triple total = thermometer.removes_drift ? cells(sums + 3) : Triple{};
  const Triple drift = thermometer.removes_drift ? ratio(1, F::cell(sums + 2)) * total : Triple{};
  std::vector<Assignment> results = set(reading.drift, drift);
  results.push_back({reading.twice_kinetic, larger(F::cell(sums) - dot(drift, total), 0)});
  if (!atoms.region.is_everywhere()) {
    const double of_none = thermometer.degrees_of_freedom(system_.box.dimension, 0);
    const double for_each = thermometer.degrees_of_freedom(system_.box.dimension, 1) - of_none;
    results.push_back({reading.degrees_of_freedom, std::round(for_each) * F::cell(sums + 1) + of_none});
  }
  plan_.compute(results);
}

Triple FixCompiler::bias(const Reading& reading) const {
  if (reading.thermometer.has_profile()) return profile_flow(reading.thermometer, reading.profile);
  return reading.thermometer.is_plain() ? Triple{} : cells(reading.drift);
}

Triple FixCompiler::thermal_velocity(const Reading& reading) {
  const F inside = plan_.bound(within(reading.thermometer.atoms.region, 1));
  return on_axes(inside * (property(vx) - bias(reading)), reading.thermometer.axes);
}

void FixCompiler::scale(const Reading& reading, Cell factor, NoseHoover::Flow flow) {
  const Thermometer& thermometer = reading.thermometer;
  const bool shears = flow != NoseHoover::Flow::none && plan_.moves_box();
  const double shear_time = shears ? 0.5 * run_.timestep : 0;
  if (thermometer.removes_flow) {
    plan_.add(operation::ScalePeculiar{plan_.box_to_read(), factor, shear_time, flow == NoseHoover::Flow::p_sllod},
              fix_.group);
    return;
  }
  if (thermometer.is_plain() && !shears) {
    plan_.add(operation::ScaleVelocity{as_vector(thermometer.axes), factor}, fix_.group);
    return;
  }
  const Triple drift = bias(reading);
  const F scaling = plan_.bound(within(thermometer.atoms.region, F::cell(factor), 1));
  const Triple scaled = drift + scaling * (property(vx) - drift);
  if (!shears) {
    plan_.assign(fix_.group, set(vx, scaled, thermometer.axes));
    return;
  }
  // The SLLOD term also acts along the axes that the thermometer leaves out.
  const Triple velocity = triple([&](int axis) { return thermometer.axes[axis] ? scaled[axis] : F(along(vx, axis)); });
  const Triple sheared = flow == NoseHoover::Flow::sllod ? thermal_velocity(reading) : property(vx);
  plan_.assign(fix_.group, set(vx, velocity - F(shear_time) * times(flow_cells(), sheared)));
}

operation::ChainRule FixCompiler::chain_rule(const NoseHoover& style, const Reading& reading, Cell chain) {
  const double loop_step = run_.timestep / style.loops;
  const Cell factor = plan_.new_cells(1);
  return {{reading.twice_kinetic, reading.degrees_of_freedom,
           plan_.input(target(style.start_temperature, style.stop_temperature)), factor},
          style.length,
          style.loops,
          chain,
          1 / (style.damping_time * style.damping_time),
          0.25 * loop_step,
          1 - loop_step * style.drag / style.damping_time};
}

void FixCompiler::begin_chain_step(const NoseHoover& style, const Reading& reading, operation::ChainRule rule) {
  rule.heat.target = plan_.input(target(style.start_temperature, style.stop_temperature));
  rule.heat.factor = plan_.new_cells(1);
  plan_.add(rule);
  scale(reading, rule.heat.factor, style.flow);
}

void FixCompiler::operator()(const NoseHoover& style) {
  const auto reading_size = static_cast<Cell>(reading_cells());
  const Cell first = state(reading_size + 3 * style.length);
  const Reading heat = reading(first);

  // A run that keeps its forces also goes on from the last reading, so that splitting it changes nothing.
  plan_.at(Stage::on_forces);
  const operation::ChainRule rule = chain_rule(style, heat, first + reading_size);
  plan_.with_first_sum([&] {
    measure(heat, at_set_up());
    plan_.add(rule.without_loops());
  });
  result_.outputs = [rule](const double* cells) { return chain_outputs(rule, cells); };
  result_.is_thermostat = true;

  plan_.at(Stage::first_half);
  begin_chain_step(style, heat, rule);
  (*this)(Nve{});
  measure(heat);
  plan_.add(rule);
  scale(heat, rule.heat.factor, style.flow);
}

Cell FixCompiler::step_at_rest() {
  const Cell step = plan_.new_cells(1);
  result_.failures.push_back({step, "cannot rescale a temperature of zero", "give the atoms velocities first"});
  return step;
}

void FixCompiler::operator()(const RescaleTemperature& style) {
  const Cell removed = state(1);
  output(removed, 1);
  result_.is_thermostat = true;
  const Cell at_rest = step_at_rest();
  const Reading heat = reading(plan_.new_cells(reading_cells()), style.removed_degrees_of_freedom);
  plan_.at(Stage::end_of_step);
  plan_.with_first_sum([&] {
    measure(heat, every(style.every));
    const Cell wanted = plan_.input(target(style.start_temperature, style.stop_temperature, style.temperature));
    const Cell factor = plan_.new_cells(1);
    plan_.add(operation::RescaleRule{{heat.twice_kinetic, heat.degrees_of_freedom, wanted, factor},
                                     system_.units.boltzmann * style.window,
                                     style.fraction,
                                     removed,
                                     at_rest});
    scale(heat, factor);
  });
}

void FixCompiler::operator()(const Berendsen& style) {
  (*this)(RescaleTemperature{1,
                             style.start_temperature,
                             style.stop_temperature,
                             0,
                             run_.timestep / style.damping_time,
                             {},
                             style.temperature});
}

void FixCompiler::operator()(const StochasticRescale& style) {
  const Cell removed = state(1);
  output(removed, 1);
  result_.is_thermostat = true;
  const Reading heat = reading(plan_.new_cells(reading_cells()));
  plan_.at(Stage::end_of_step);
  measure(heat);
  const Cell wanted = plan_.input(target(style.start_temperature, style.stop_temperature, style.temperature));
  const Cell factor = plan_.new_cells(1);
  plan_.add(operation::CanonicalRule{{heat.twice_kinetic, heat.degrees_of_freedom, wanted, factor},
                                     math::kernel_exp(-run_.timestep / style.damping_time),
                                     noise_key(style.seed),
                                     removed,
                                     step_at_rest()});
  scale(heat, factor);
}

void FixCompiler::operator()(const Langevin& style) {
  const Thermometer thermometer = fix_.thermometer.value_or(Thermometer{});
  if (style.temperature || !style.time_factors.empty() || style.zeroes_noise || style.tallies ||
      !thermometer.is_plain()) {
    general_langevin(style);
    return;
  }
  const PhiloxKey key = noise_key(style.seed);
  const double per_temperature = 24 * system_.units.boltzmann / (style.damping_time * run_.timestep);
  const Ramp variance = ramp(per_temperature * style.start_temperature, per_temperature * style.stop_temperature);
  plan_.add(operation::Langevin{1 / style.damping_time, variance, std::sqrt(variance.start), key,
                                as_vector(thermometer.axes)},
            fix_.group);
}

/// As an energy.
F FixCompiler::bath_temperature(const Langevin& style) {
  // A ramp to zero may round to just below it.
  if (!style.temperature) return larger(plan_.bound(target(style.start_temperature, style.stop_temperature)), 0);
  F temperature = plan_.bound(system_.units.boltzmann * *style.temperature);
  result_.guards.push_back({less(temperature, 0), "has a negative target temperature"});
  return temperature;
}

Triple FixCompiler::without_total(const Triple& noise, const operation::DrawNoise& draw) {
  plan_.add(draw);
  const Cell total = plan_.sum({noise[0], noise[1], noise[2]}, fix_.group);
  return noise - F(1 / std::max(count(fix_.group), 1.0)) * cells(total);
}

void FixCompiler::general_langevin(const Langevin& style) {
  const Thermometer thermometer = fix_.thermometer.value_or(Thermometer{});
  const operation::DrawNoise draw{noise_key(style.seed)};
  const F heat = bath_temperature(style);
  const F friction = plan_.bound(
      within(thermometer.atoms.region, inertia / (style.damping_time * factor_by_type(style.time_factors))));
  Triple noise = sqrt(friction * heat * (24 / run_.timestep)) * property(noise_0);
  const Triple velocity = without_bias(thermometer, property(vx));
  if (style.zeroes_noise) noise = without_total(noise, draw);
  const Triple force = on_axes(noise - friction * velocity, moving_axes(thermometer.axes));
  std::vector<Assignment> changes = set(fx, property(fx) + force);
  for (int axis = 0; axis < 3 && style.tallies; ++axis) changes.push_back({fix_.column(axis), force[axis]});
  plan_.add(draw);
  plan_.assign(fix_.group, changes);
  if (!style.tallies) return;

  // The work is summed by the trapezium rule.
  const Cell removed = state(2);
  const Cell last_power = removed + 1;
  const F power = dot(first_positions(), property(vx));
  plan_.sum({&power, 1}, fix_.group, last_power, at_set_up());
  plan_.at(Stage::end_of_step);
  const F now = F::cell(plan_.sum({power}, fix_.group));
  plan_.compute({{removed, F::cell(removed) - 0.5 * run_.timestep * (F::cell(last_power) + now)}, {last_power, now}});
  output(removed, 1);
  result_.is_thermostat = true;
}

}  // namespace lockstep::formulas
