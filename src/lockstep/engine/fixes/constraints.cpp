#include <fmt/core.h>

#include <cmath>

#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

/// In the block around the BoxShape in these cells.
F place_at_fraction(Cell shape, int axis, double fraction) {
  F lo = F::cell(shape + axis);
  F hi = F::cell(shape + 3 + axis);
  for (int which = 0; which < 3; ++which) {
    if (kTiltAxes[which][0] != axis) continue;
    const F tilt = F::cell(shape + 6 + which);
    lo = lo - larger(-tilt, 0);
    hi = hi + larger(tilt, 0);
  }
  return lo + fraction * (hi - lo);
}

}  // namespace

void FixCompiler::remove_rotation() {
  const Triple arm = property(unwrapped_x) - mean_of(plan_, property(unwrapped_x), fix_.group).value;
  std::vector<F> terms = products(F(inertia) * arm, arm);
  for (const F& component : F(inertia) * cross(arm, property(vx))) terms.push_back(component);
  const Cell sums = plan_.sum(terms, fix_.group);

  // The tensor of inertia is taken over its trace, so that its determinant is a pure number.
  const Cell rows = plan_.new_cells(9);
  const auto moment = [&](int a, int b) { return F::cell(sums + (a == b ? a : 2 + a + b)); };
  const F trace = moment(0, 0) + moment(1, 1) + moment(2, 2);
  for (int a = 0; a < 3; ++a) {
    plan_.compute(set(rows + 3 * a, triple([&](int b) { return F(a == b ? 1 : 0) - ratio(moment(a, b), trace); })));
  }
  const auto cofactors = [&](int a) { return cross(cells(rows + 3 * ((a + 1) % 3)), cells(rows + 3 * ((a + 2) % 3))); };
  const F determinant = dot(cells(rows), cofactors(0));
  const Triple momentum = ratio(1, trace) * cells(sums + 6);
  const Cell spin = plan_.new_cells(3);
  // Atoms on one line have no inertia about it, and their trace about any axis across it.
  constexpr double kThinnest = 1e-12;
  plan_.compute(set(spin, triple([&](int a) {
                      return F::choose(less(kThinnest, determinant), dot(cofactors(a), momentum) / determinant,
                                       momentum[a]);
                    })));
  plan_.assign(fix_.group, set(vx, property(vx) - cross(cells(spin), arm)));
}

void FixCompiler::operator()(const RemoveMomentum& style) {
  plan_.at(Stage::end_of_step);
  plan_.with_first_sum([&] {
    const operation::SumKinetic kinetic{{true, true, true}};
    const Cell energies = plan_.new_cells(3);
    if (style.keeps_energy) plan_.sum(kinetic, fix_.group, energies, every(style.every));
    const Mean drift = mean_of(plan_, property(vx), fix_.group, style.keeps_energy ? Due{} : every(style.every));
    plan_.assign(fix_.group, set(vx, property(vx) - drift.value, style.axes));
    if (style.angular) remove_rotation();
    if (!style.keeps_energy) return;
    plan_.sum(kinetic, fix_.group, energies + 1);
    const F after = F::cell(energies + 1);
    plan_.compute({{energies + 2, F::choose(after, sqrt(F::cell(energies) / after), 1)}});
    plan_.add(operation::ScaleVelocity{kinetic.axes, energies + 2}, fix_.group);
  });
}

void FixCompiler::operator()(const Recenter& style) {
  if (count(fix_.group) == 0) throw Error(fmt::format("fix {} (recenter) has no atoms in its group", fix_.id));
  const Cell home = state(6);
  const Cell shift = home + 3;
  plan_.with_first_sum(
      [&] { plan_.compute(set(home, mean_of(plan_, property(unwrapped_x), fix_.group, at_set_up()).value)); });

  plan_.at(Stage::first_half);
  // Positions are unwrapped with the box that their pass began in, which a barostat may have moved since.
  if (plan_.moves_box()) plan_.end_pass();
  const Triple wanted = triple([&](int axis) {
    if (style.fraction[axis] && plan_.moves_box())
      return place_at_fraction(plan_.box_to_read(), axis, style.fraction[axis].value_or(0));
    return style.place[axis] ? F(style.place[axis].value_or(0)) : F::cell(home + axis);
  });
  const std::array<bool, 3> axes{style.axes[0], style.axes[1], style.axes[2] && system_.box.dimension == 3};
  const Mean centre = mean_of(plan_, property(unwrapped_x), fix_.group);
  plan_.compute(set(shift, on_axes(wanted - centre.value, axes)));
  plan_.assign(style.shifted.value_or(fix_.group), set(x, property(x) + cells(shift), axes));
  result_.outputs = [=](const double* cells) {
    const Vec3<double> last{cells[shift], cells[shift + 1], cells[shift + 2]};
    return std::vector{std::sqrt(math::norm_squared(last)), last[0], last[1], last[2]};
  };
}

void FixCompiler::operator()(const Enforce2d& /*style*/) {
  if (system_.box.dimension != 2) throw Error(fmt::format("fix {} (enforce2d) needs dimension 2", fix_.id));
}

}  // namespace lockstep::formulas
