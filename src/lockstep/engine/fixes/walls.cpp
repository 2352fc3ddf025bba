#include <fmt/core.h>

#include "lockstep/engine/fixes/contacts.hpp"
#include "lockstep/engine/fixes/fix_compiler.hpp"
#include "lockstep/model/box_shape.hpp"

namespace lockstep::formulas {
namespace {

operation::WallPlace place_of(PlanBuilder& plan, const WallFace& face) {
  return {face.axis, plan.input(face.place), face.is_upper ? -1.0 : 1.0};
}

/// From the indenter's nearest image.
Triple nearest_offset(Triple offset, const Indenter& style, const PlanBuilder& plan, const Box& box) {
  const auto in_shape = [&](int vector, int axis) { return F::cell(plan.box_to_read() + 3 * vector + axis); };
  for (int axis = 2; axis >= 0; --axis) {
    if (!style.centre[axis] || !box.is_periodic(axis)) continue;
    const F length = plan.moves_box() ? in_shape(1, axis) - in_shape(0, axis) : F(box.length(axis));
    const F periods = F::apply(Opcode::round, offset[axis] / length);
    offset[axis] = offset[axis] - length * periods;
    for (int which = 0; which < 3 && box.is_triclinic; ++which) {
      const auto [moved, leaned] = kTiltAxes[which];
      if (leaned != axis || !style.centre[moved]) continue;
      offset[moved] = offset[moved] - (plan.moves_box() ? in_shape(2, which) : F(box.tilt[which])) * periods;
    }
  }
  return offset;
}

}  // namespace

void FixCompiler::push(const std::vector<Push>& pushes) {
  std::vector<Cell> totals;
  for (const Push& one : pushes) {
    const Triple force = triple([&](int axis) { return plan_.bound(one.force[axis]); });
    plan_.assign(fix_.group, set(fx, property(fx) + force));
    totals.push_back(report(one.energy, products(force, one.lever), {force[0], force[1], force[2]}));
  }
  result_.outputs = [=](const double* cells) {
    std::vector<double> outputs(4);
    for (const Cell first : totals) {
      for (int at = 0; at < 4; ++at) outputs[at] += at == 0 ? cells[first] : -cells[first + at];
    }
    return outputs;
  };
}

void FixCompiler::operator()(const Indenter& style) {
  const Triple direct = triple([&](int axis) {
    const std::optional<Parameter>& centre = style.centre[axis];
    if (!centre || (axis >= system_.box.dimension && !style.radius)) return F(0);
    return F(along(x, axis)) - plan_.bound(*centre);
  });
  const Triple offset = style.radius ? nearest_offset(direct, style, plan_, system_.box) : direct;
  const double outwards = style.is_hollow ? -1 : 1;
  const F distance = style.radius ? sqrt(dot(offset, offset)) : offset[0] + offset[1] + offset[2];
  const F depth = larger((plan_.bound(style.radius.value_or(0)) - distance) * outwards, 0);
  const Triple normal =
      style.radius ? ratio(1, distance) * offset : triple([&](int axis) { return style.centre[axis] ? 1 : 0; });
  push({{outwards * style.stiffness * depth * depth * normal, style.stiffness / 3 * depth * depth * depth, {}}});
}

void FixCompiler::operator()(const Walls& style) {
  F energy;
  std::vector<F> virial(6);
  std::vector<F> forces;
  for (const WallFace& face : style.faces) {
    const operation::FlatWall wall{place_of(plan_, face), style.kind, plan_.input(face.epsilon),
                                   plan_.input(face.sigma), face.cutoff};
    plan_.add(wall, fix_.group);

    const F distance = (F(along(x, face.axis)) - F::cell(wall.wall.place)) * wall.wall.inwards;
    const WallPotential<F> potential{style.kind, F::cell(wall.epsilon), F::cell(wall.sigma), face.cutoff};
    const F is_near = less(distance, face.cutoff);
    const F force = only_if(is_near, potential.force(distance));
    energy = energy + F::choose(less(0, distance), only_if(is_near, potential.energy(distance)), NAN);
    virial[face.axis] = virial[face.axis] + force * distance;
    forces.push_back(force * -wall.wall.inwards);
    result_.guards.push_back({unless(less(0, distance)), fmt::format("is on or behind the wall at {}{}",
                                                                     "xyz"[face.axis], face.is_upper ? "hi" : "lo")});
  }
  output(report(energy, virial, forces), 1 + static_cast<int>(forces.size()));
}

void FixCompiler::operator()(const ReflectingWalls& style) {
  plan_.at(Stage::after_move);
  for (const WallFace& face : style.faces) plan_.add(operation::Reflect{place_of(plan_, face)}, fix_.group);
}

void FixCompiler::operator()(const RegionWall& style) {
  const WallPotential<F> potential{style.potential.kind, style.potential.epsilon, style.potential.sigma,
                                   style.potential.cutoff};
  const F is_outside = unless(F::in_region(style.region));
  std::vector<Push> pushes;
  F is_broken = is_outside;
  for (const Contact& contact : contacts_with(style.region)) {
    const F is_near = both(contact.exists, less(contact.distance, potential.cutoff));
    const F touches = both(is_near, unless(less(0, contact.distance)));
    const auto checked = [&](const F& value) { return F::choose(is_outside + touches, NAN, only_if(is_near, value)); };
    pushes.push_back({checked(potential.force(contact.distance)) * contact.direction,
                      checked(potential.energy(contact.distance)), contact.distance * contact.direction});
    is_broken = is_broken + touches;
  }
  push(pushes);
  result_.guards.push_back({is_broken, "is on or outside the surface of the region"});
}

}  // namespace lockstep::formulas
