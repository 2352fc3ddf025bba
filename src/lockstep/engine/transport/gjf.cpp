// The scheme of Gronbech-Jensen and Farago (2013) is velocity Verlet with friction and noise in the middle of the move.
// So Nve moves the atoms, and this corrects the second half of that move.

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

void check_gjf_atoms(const std::vector<Fix>& fixes, const Fix& bath, const LongList<Atom>& atoms) {
  if (std::get<Gjf>(bath.style).integrates) return;
  GroupMask integrated = 0;
  GroupMask held = 0;
  for (const Fix& fix : fixes) {
    if (fix.is_one_of<Nve>()) integrated |= fix.group;
    if (fix.is_one_of<SetForce, AverageForce>() && &fix > &bath) held |= fix.group;
  }
  for (const Atom& atom : atoms.each()) {
    if ((atom.groups & bath.group) == 0) continue;
    if ((atom.groups & integrated) == 0)
      throw Error(
          fmt::format("fix {}: `gjf` needs `fix nve` for all its atoms, and atom {} has none", bath.id, atom.id));
    if ((atom.groups & held) != 0) {
      throw Error(
          fmt::format("fix {}: the noise of `gjf` is no force, so a later setforce or aveforce cannot hold atom "
                      "{}; leave such atoms out of its group",
                      bath.id, atom.id));
    }
  }
}

namespace formulas {

/// From the columns that hold its mean force over the step.
void FixCompiler::tally_gjf() {
  const Cell removed = state(1);
  const Triple force = first_positions();
  const Triple mean_velocity = property(vx) - 0.5 * run_.timestep / F(inertia) * force;
  const Cell power = plan_.sum({dot(force, mean_velocity)}, fix_.group);
  plan_.compute({{removed, F::cell(removed) - run_.timestep * F::cell(power)}});
  output(removed, 1);
  result_.is_thermostat = true;
}

void FixCompiler::operator()(const Gjf& style) {
  if (style.integrates) (*this)(Nve{});
  plan_.at(Stage::mid_move);
  const Langevin& bath = style.bath;
  const Thermometer thermometer = fix_.thermometer.value_or(Thermometer{});
  const std::array<bool, 3> axes = moving_axes(thermometer.axes);
  const double timestep = run_.timestep;
  const operation::DrawNoise draw{noise_key(bath.seed)};
  const F temperature = bath_temperature(bath);

  // Between steps an atom may have its half-step velocity, and columns what the on-site velocity has more. During a
  // step they hold the half-step velocity.
  const auto spare = [&](int axis) { return fix_.column(3 + axis); };
  const Triple kept = style.gives_half_step ? triple([&](int axis) { return F::column(spare(axis)); }) : Triple{};
  const Triple before = property(vx) + kept;
  const Triple thermal = without_bias(thermometer, before);

  const F damping =
      within(thermometer.atoms.region, 0.5 * timestep / (bath.damping_time * factor_by_type(bath.time_factors)));
  Triple impulse = sqrt(4 * damping * inertia * temperature) * gaussian_noise();
  if (bath.zeroes_noise) impulse = without_total(impulse, draw);
  const Triple change = 1 / (1 + damping) * (F(1) / inertia * impulse - 2 * damping * thermal);
  const Triple half_change = F(0.5) * change;
  // Gronbech Jensen and Gronbech-Jensen (2019).
  const Triple half_step = before - thermal + sqrt(1 + damping) * (thermal + half_change);

  std::vector<Assignment> changes =
      set(x, property(x) + F(timestep) * (kept + half_change), axes) + set(vx, before + change, axes);
  std::vector<Assignment> exchange;
  // An atom can join a dynamic group in the middle of a step, so those outside have their columns ready too.
  const F is_member = F::in_group(fix_.group);
  std::vector<Assignment> outsiders_begin;
  std::vector<Assignment> outsiders_end;
  for (int axis = 0; axis < 3; ++axis) {
    if (bath.tallies) changes.push_back({fix_.column(axis), axes[axis] ? inertia * change[axis] / timestep : 0});
    if (!style.gives_half_step || !axes[axis]) continue;
    changes.push_back({spare(axis), half_step[axis]});
    exchange.insert(exchange.end(), {{spare(axis), along(vx, axis) - kept[axis]}, {along(vx, axis), kept[axis]}});
    if (fix_.group == kGroupAll) continue;
    outsiders_begin.push_back({spare(axis), F::choose(is_member, kept[axis], along(vx, axis))});
    outsiders_end.push_back({spare(axis), only_if(is_member, kept[axis])});
  }
  plan_.add(draw);
  plan_.assign(fix_.group, changes);
  plan_.assign(kGroupAll, outsiders_begin);
  if (bath.tallies) tally_gjf();
  plan_.at(Stage::end_of_step);
  plan_.assign(fix_.group, exchange);
  plan_.assign(kGroupAll, outsiders_end);
}

}  // namespace formulas
}  // namespace lockstep
