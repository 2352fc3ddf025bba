// The heat exchange algorithm (Ikeshoji and Hafskjold, 1994), and its enhanced form (Wirnsberger, Frenkel and Dellago,
// 2015).

#include "lockstep/engine/fixes/fix_compiler.hpp"

namespace lockstep::formulas {

/// The atoms that take the heat. All but `holds` are the same for every atom.
struct FixCompiler::Reservoir {
  F holds;
  F mass;
  Triple drift;
  F kinetic;  ///< energy, without that of the drift
  Triple force;
  F power;  ///< of the forces, likewise
};

FixCompiler::Reservoir FixCompiler::measure_reservoir(const AddHeat& style) {
  const F inside = F::in_region(style.region);
  const Triple momentum = inside * inertia * property(vx);
  std::vector<F> terms{inside * inertia, momentum[0], momentum[1], momentum[2], dot(momentum, property(vx))};
  const Triple force = inside * property(fx);
  if (style.corrects_positions) terms.insert(terms.end(), {force[0], force[1], force[2], dot(force, property(vx))});
  const Cell sums = plan_.new_cells(9);
  plan_.sum(terms, fix_.group, sums, every(style.every));

  const F mass = F::cell(sums);
  const Triple drift = ratio(1, mass) * cells(sums + 1);
  const F twice_kinetic = F::cell(sums + 4) - dot(drift, cells(sums + 1));
  // Of atoms that move as one, rounding leaves less than this part.
  constexpr double kLeastPart = 1e-14;
  const F kinetic = only_if(less(kLeastPart * F::cell(sums + 4), twice_kinetic), 0.5 * twice_kinetic);
  const Cell found = plan_.new_cells(4);
  plan_.compute(set(found, drift) + std::vector<Assignment>{{found + 3, kinetic}});
  fail_if(unless(mass), "has no atoms to heat or cool", "check its group and its region");
  return {inside,          mass,
          cells(found),    F::cell(found + 3),
          cells(sums + 5), F::cell(sums + 8) - dot(cells(found), cells(sums + 5))};
}

/// What cancels the error of third order that splitting the heat from the forces makes.
Triple FixCompiler::position_correction(const Reservoir& reservoir, const F& flux) {
  const double cube = run_.timestep * run_.timestep * run_.timestep;
  const F rate = ratio(flux, reservoir.kinetic);
  const Cell factors = plan_.new_cells(5);
  plan_.compute(set(factors + 2, ratio(1, reservoir.mass) * reservoir.force) +
                std::vector<Assignment>{
                    {factors, cube / 12 * rate},
                    {factors + 1, cube / 2 * rate * ratio(flux / 48 + reservoir.power / 6, reservoir.kinetic)}});
  return F::cell(factors) * (F(1) / inertia * property(fx) - cells(factors + 2)) -
         F::cell(factors + 1) * (property(vx) - reservoir.drift);
}

void FixCompiler::give_heat(const AddHeat& style, const F& heat, Cell mean_factor) {
  const Reservoir reservoir = measure_reservoir(style);
  const F is_too_cold = both(heat, F::choose(reservoir.kinetic, less(reservoir.kinetic + heat, 0), 1));
  const F own_factor = F::choose(is_too_cold, 1, sqrt(1 + ratio(heat, reservoir.kinetic)));
  const Cell shift = plan_.new_cells(3);
  F factor = F::cell(mean_factor);
  F has_failed = is_too_cold;
  if (style.flux.is_uniform()) {
    plan_.compute(set(shift, (own_factor - 1) * reservoir.drift) + std::vector<Assignment>{{mean_factor, own_factor}});
  } else {
    const auto if_held = [&](const F& value) { return only_if(reservoir.holds, value); };
    const Triple gain = if_held((own_factor - 1) * inertia) * property(vx);
    const Cell sums =
        plan_.sum({gain[0], gain[1], gain[2], if_held(own_factor), reservoir.holds, if_held(is_too_cold)}, fix_.group);
    plan_.compute(set(shift, ratio(1, reservoir.mass) * cells(sums)) +
                  std::vector<Assignment>{{mean_factor, ratio(F::cell(sums + 3), F::cell(sums + 4))}});
    factor = own_factor;
    has_failed = F::cell(sums + 5);
  }
  fail_if(has_failed, "finds too little thermal motion in its atoms for this flux",
          "lower the flux, or give it more or hotter atoms");

  const Triple heated = factor * property(vx) - cells(shift);
  std::vector<Assignment> changes =
      set(vx, triple([&](int axis) { return within(style.region, heated[axis], along(vx, axis)); }));
  if (style.corrects_positions) {
    const Triple correction = position_correction(reservoir, heat / run_.timestep);
    for (int axis = 0; axis < 3; ++axis) changes.push_back({fix_.column(axis), within(style.region, correction[axis])});
  }
  plan_.assign(fix_.group, changes);
}

void FixCompiler::operator()(const AddHeat& style) {
  if (state_.empty()) state_ = {1};
  const Cell factor = state(1);
  output(factor, 1);
  plan_.at(Stage::end_of_step);
  const F heat = plan_.bound(style.flux * (static_cast<double>(style.every) * run_.timestep));
  plan_.with_first_sum([&] { give_heat(style, heat, factor); });
  if (!style.corrects_positions) return;

  // Atoms stay where their forces were computed until the next step begins.
  plan_.at(Stage::first_half);
  std::vector<Assignment> move = set(x, property(x) + first_positions(), moving_axes());
  for (int axis = 0; axis < 3 && style.every > 1; ++axis) move.push_back({fix_.column(axis), 0});
  plan_.assign(fix_.group, move);
}

}  // namespace lockstep::formulas
