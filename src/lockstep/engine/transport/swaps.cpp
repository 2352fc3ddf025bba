// Reverse non-equilibrium dynamics (Muller-Plathe, 1997 and 1999). The host chooses the atoms from extremes that are
// found where they are.

#include <algorithm>
#include <limits>

#include "lockstep/backend/sampler.hpp"
#include "lockstep/engine/stepper.hpp"
#include "lockstep/engine/transport/profile.hpp"

namespace lockstep {
namespace formulas {
namespace {

struct Partner {
  std::size_t index;
  double inertia = 0;
  Vec3<double> velocity{};
};

/// Up to `count` atoms of a layer, the most suitable first, and of equals that with the lower id.
std::vector<Partner> choose_partners(Simulation& simulation, GroupMask group, const Swaps& style, bool is_middle,
                                     std::size_t count) {
  const LongList<Atom>& atoms = simulation.definition().atoms;
  const F layer = Layers(simulation.definition().box).along_axis(style.axis, style.layers);
  F is_eligible = equal(layer, is_middle ? style.layers / 2 : 0);
  const double sign = is_middle ? -1 : 1;
  F rank = -sign * F(inertia) * dot(property(vx), property(vx));
  if (style.component) {
    const F speed = sign * F(along(vx, *style.component));
    is_eligible = both(is_eligible, unless(less(speed, 0)));
    rank = style.target_speed ? F::apply(Opcode::abs, speed - *style.target_speed) : -speed;
  }

  constexpr double kLast = std::numeric_limits<double>::max();
  std::vector<Partner> chosen;
  for (F is_left = is_eligible; chosen.size() < count;) {
    const Extremes found = simulation.extremes({group}, F::choose(is_left, rank, kLast));
    if (found.least_at == Extremes::kNowhere || !found.are_finite || found.least == kLast) break;
    chosen.push_back({found.least_at});
    is_left = both(is_eligible, F::choose(equal(rank, found.least), less(atoms.get(found.least_at).id, id),
                                          less(found.least, rank)));
  }
  return chosen;
}

F is_atom(const Simulation& simulation, const Partner& partner) {
  return equal(id, simulation.definition().atoms.get(partner.index).id);
}

using Couple = std::array<Partner, 2>;

void read_couple(Simulation& simulation, GroupMask group, Couple& couple) {
  std::vector<F> terms;
  for (const Partner& partner : couple) {
    for (const AtomProperty wanted : {inertia, vx, vy, vz})
      terms.push_back(only_if(is_atom(simulation, partner), wanted));
  }
  const std::vector<double> values = simulation.sum({group}, terms);
  for (std::size_t at = 0; at < 2; ++at) {
    couple[at].inertia = values[4 * at];
    couple[at].velocity = {values[4 * at + 1], values[4 * at + 2], values[4 * at + 3]};
  }
}

/// An elastic collision. Returns the momentum that the first atom gains, or the energy that it loses.
double collide(Couple& couple, const Swaps& style, const Units& units) {
  auto& [first, second] = couple;
  double moved = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (style.component.value_or(axis) != axis) continue;
    const double centre = (first.inertia * first.velocity[axis] + second.inertia * second.velocity[axis]) /
                          (first.inertia + second.inertia);
    const double gain = 2 * first.inertia * (centre - first.velocity[axis]);
    moved += style.component ? gain / units.energy_per_mv2 : -gain * centre;
    for (Partner& partner : couple) partner.velocity[axis] = 2 * centre - partner.velocity[axis];
  }
  return moved;
}

void add_kinetic(const Couple& couple, double sign, SymmetricTensor& tensor) {
  constexpr int kAxes[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
  for (const Partner& partner : couple) {
    for (int component = 0; component < 6; ++component) {
      const auto [row, column] = kAxes[component];
      tensor[component] += sign * partner.inertia * partner.velocity[row] * partner.velocity[column];
    }
  }
}

void write_couple(const Simulation& simulation, Stepper& stepper, GroupMask group, const Couple& couple) {
  System& system = stepper.live.definition();
  if (!stepper.live.is_started()) {
    for (const Partner& partner : couple)
      system.atoms.change_at({&partner.index, 1}, [&](std::size_t, Atom& atom) { atom.velocity = partner.velocity; });
    return;
  }
  Triple velocity = property(vx);
  for (const Partner& partner : couple) {
    const F is_partner = is_atom(simulation, partner);
    velocity = triple([&](int axis) { return F::choose(is_partner, partner.velocity[axis], velocity[axis]); });
  }
  PlanBuilder builder(system);
  builder.assign(group, set(vx, velocity));
  Plan plan = builder.finish();
  stepper.run_once(plan, true);
}

}  // namespace
}  // namespace formulas

void Stepper::note_swaps(const SymmetricTensor& kinetic_gain) {
  ++revision;
  fixes.save_states(plan);
  fixes.read_outputs(plan);
  if (plan.steps.closing == 0) observed_.reset();
  if (!observed_) return;
  // These are from before the box changed, so they cannot be taken again. Swaps keep the tensor's trace.
  const System& system = live.definition();
  for (int component = 0; component < 6; ++component) {
    observed_->kinetic_tensor[component] += kinetic_gain[component];
    observed_->pressure_tensor[component] +=
        kinetic_gain[component] / system.box.volume() * system.units.pressure_per_density;
  }
}

void Simulation::swap_velocities(std::string_view id) {
  SymmetricTensor kinetic_gain{};
  for (const CompiledFix& one : stepper_->fixes.compiled()) {
    if (one.fix.id != id) continue;
    const auto& style = std::get<Swaps>(one.fix.style);
    const GroupMask group = one.fix.group;
    const auto lowest = formulas::choose_partners(*this, group, style, false, style.pairs);
    const auto middle = formulas::choose_partners(*this, group, style, true, lowest.size());
    for (std::size_t pair = 0; pair < middle.size(); ++pair) {
      formulas::Couple couple{lowest[pair], middle[pair]};
      formulas::read_couple(*this, group, couple);
      formulas::add_kinetic(couple, -1, kinetic_gain);
      stepper_->plan.steps.cells[one.state] += formulas::collide(couple, style, definition().units);
      formulas::add_kinetic(couple, 1, kinetic_gain);
      formulas::write_couple(*this, *stepper_, group, couple);
    }
  }
  stepper_->note_swaps(kinetic_gain);
}

}  // namespace lockstep
