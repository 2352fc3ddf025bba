#include <algorithm>
#include <cmath>

#include "lockstep/engine/fixes/fix_compiler.hpp"

namespace lockstep::formulas {
namespace {

using Effect = operation::UniformForce::Effect;

template <class T>
std::array<bool, 3> axes_of(const SomeAxes<T>& values) {
  return {values[0].has_value(), values[1].has_value(), values[2].has_value()};
}

std::vector<F> force_within(const Region& region) {
  return {within(region, fx), within(region, fy), within(region, fz)};
}

/// Sets or adds a force, in the loop that computes the others where it can be.
void change_force(PlanBuilder& plan, GroupMask group, Effect effect, const SomeAxes<F>& force, const Region& region) {
  operation::UniformForce uniform{};
  std::vector<Assignment> others;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<F>& given = force[axis];
    if (!given) continue;
    const F value = plan.bound(*given);
    if (region.is_everywhere() && value.term().opcode == Opcode::cell) {
      uniform.effect[axis] = effect;
      uniform.value[axis] = value.term().cell;
    } else {
      const F before = along(fx, axis);
      others.push_back({along(fx, axis), within(region, effect == Effect::set ? value : before + value, before)});
    }
  }
  plan.assign(group, others);
  plan.add(uniform, group);
}

}  // namespace

void FixCompiler::operator()(const AverageForce& style) {
  const Cell total = state(3);
  output(total, 3);
  Vec3<Cell> extra{};
  for (int axis = 0; axis < 3; ++axis) extra[axis] = plan_.input(style.extra[axis].value_or(0));
  const Cell share = plan_.new_cells(3);
  if (style.region.is_everywhere()) {
    plan_.sum(operation::SumForce{}, fix_.group, total);
    plan_.add(operation::ShareForce{total, extra, count(fix_.group), share});
  } else {
    std::vector<F> terms = force_within(style.region);
    terms.push_back(F::in_region(style.region));
    const Cell sums = plan_.sum(terms, fix_.group);
    plan_.compute(set(total, cells(sums)) + set(share, triple([&](int axis) {
                                                  return ratio(F::cell(sums + axis), F::cell(sums + 3)) +
                                                         F::cell(extra[axis]);
                                                })));
  }
  SomeAxes<F> force;
  for (int axis = 0; axis < 3; ++axis) {
    if (style.extra[axis]) force[axis] = F::cell(share + axis);
  }
  change_force(plan_, fix_.group, Effect::set, force, style.region);
}

void FixCompiler::require_finite(const F& force, const Region& region) {
  if (!force.is_uniform())
    result_.guards.push_back(
        {plan_.bound(within(region, force * 0)), "gets a force that is not finite from its variable"});
}

void FixCompiler::operator()(const SetForce& style) {
  for (const std::optional<F>& force : style.force) require_finite(force.value_or(0), style.region);
  const Cell total = state(3);
  output(total, 3);
  if (style.region.is_everywhere()) {
    plan_.sum(operation::SumForce{}, fix_.group, total, kAtLastStep);
  } else {
    plan_.sum(force_within(style.region), fix_.group, total, kAtLastStep);
  }
  change_force(plan_, fix_.group, Effect::set, style.force, style.region);
}

void FixCompiler::operator()(const AddForce& style) {
  for (const F& force : style.force) require_finite(force, style.region);
  const bool is_constant =
      std::ranges::all_of(style.force, [](const F& f) { return f.is_uniform() && !f.term().number.varies(); });
  Triple force = triple([&](int axis) { return plan_.bound(style.force[axis]); });
  F energy = style.energy.value_or(is_constant ? -dot(force, property(unwrapped_x)) : F(0));
  if (style.every > 1) {
    const F acts = plan_.bound(
        Parameter([every = style.every](std::int64_t step) { return step % every == 0 ? 1.0 : 0.0; }, false));
    force = acts * force;
    energy = acts * energy;
  }
  const Triple applied = triple([&](int axis) { return within(style.region, force[axis]); });
  output(report(within(style.region, energy), products(applied, property(unwrapped_x)), force_within(style.region)), 4);
  change_force(plan_, fix_.group, Effect::add, {force[0], force[1], force[2]}, style.region);
}

void FixCompiler::operator()(const Gravity& style) {
  operation::UniformForce pull{};
  for (int axis = 0; axis < 3; ++axis) {
    const Parameter& given = style.acceleration[axis];
    const auto per_inertia = [given, unit = system_.units.energy_per_mv2](std::int64_t step) {
      return given.value(step) / unit;
    };
    pull.effect[axis] = Effect::add_per_mass;
    pull.value[axis] = plan_.input(given.varies() ? Parameter(per_inertia, given.reads_state) : per_inertia(0));
  }
  plan_.add(pull, fix_.group);
  output(report(-(inertia * dot(triple([&](int axis) { return F::cell(pull.value[axis]); }), property(x))), {}), 1);
}

void FixCompiler::operator()(const Viscous& style) {
  if (style.factors.empty()) {
    const Cell friction = plan_.constant(-style.friction);
    plan_.add(operation::UniformForce{{Effect::add_per_speed, Effect::add_per_speed, Effect::add_per_speed},
                                      {friction, friction, friction}},
              fix_.group);
  } else {
    plan_.assign(fix_.group, set(fx, property(fx) - style.friction * factor_by_type(style.factors) * property(vx)));
  }
}

void FixCompiler::operator()(const Spring& style) {
  const Mean own = mean_of(plan_, property(unwrapped_x), fix_.group);
  const Triple place = triple([&](int axis) { return style.place[axis].value_or(0); });
  const Mean other = style.other ? mean_of(plan_, property(unwrapped_x), *style.other) : Mean{};
  const Triple towards =
      on_axes(style.other ? other.value - own.value - place : place - own.value, axes_of(style.place));
  const F length = sqrt(dot(towards, towards));
  const F stretch = length - style.rest_length;
  const Cell energy = state(5);
  const Cell force = energy + 1;
  plan_.compute(set(force, ratio(style.stiffness * stretch, length) * towards) +
                std::vector<Assignment>{{energy, 0.5 * style.stiffness * stretch * stretch},
                                        {force + 3, only_if(length, style.stiffness * stretch)}});
  output(energy, 5);
  result_.shares.push_back({{F(0)}, energy});

  const auto pull = [&](GroupMask group, const F& share) {
    const Cell first = plan_.new_cells(3);
    plan_.compute(set(first, share * cells(force)));
    plan_.add(operation::UniformForce{{Effect::add_per_mass, Effect::add_per_mass, Effect::add_per_mass},
                                      {first, first + 1, first + 2}},
              group);
  };
  pull(fix_.group, ratio(1, own.mass));
  if (style.other) pull(*style.other, ratio(-1, other.mass));
}

void FixCompiler::operator()(const SelfSpring& style) {
  const F stiffness = plan_.bound(style.stiffness);
  const Triple stretch = on_axes(property(unwrapped_x) - first_positions(), style.axes);
  plan_.assign(fix_.group, set(fx, property(fx) - stiffness * stretch, style.axes));
  output(report(0.5 * stiffness * dot(stretch, stretch), {}), 1);
}

}  // namespace lockstep::formulas
