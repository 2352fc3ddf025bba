#include "lockstep/engine/boxes/pressure_goal.hpp"

#include <fmt/core.h>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr const char* kComponents[] = {"x", "y", "z", "xy", "xz", "yz"};

/// The axis along which a length or a tilt grows.
constexpr int kAxisOf[] = {0, 1, 2, 1, 2, 2};

const PressureControl* control_of(const Fix& fix) {
  return std::visit(
      [](const auto& style) -> const PressureControl* {
        if constexpr (requires { style.control; }) return &style.control;
        return nullptr;
      },
      fix.style);
}

bool changes(const Fix& fix, int component) {
  if (const auto* const deform = std::get_if<Deform>(&fix.style)) return deform->changes[component].has_value();
  const PressureControl* const control = control_of(fix);
  return control != nullptr && control->targets[component];
}

void check_component(const Fix& fix, const Box& box, int component) {
  const auto refuse = [&](std::string_view cause) {
    throw Error(fmt::format("fix {} cannot change {}: {}", fix.id, kComponents[component], cause));
  };
  const int axis = kAxisOf[component];
  if (axis >= box.dimension) refuse("the system has two dimensions");
  if (component >= 3 && !box.is_triclinic) refuse("the box is not triclinic; use `change_box all triclinic`");
  for (const int along : {axis, component < 3 ? axis : component == 5 ? 1 : 0}) {
    if (box.follows_atoms(along, 0) || box.follows_atoms(along, 1))
      refuse(fmt::format("a face of {} follows the atoms", "xyz"[along]));
  }
  if (!fix.is_one_of<Deform>() && !box.is_periodic(axis)) refuse(fmt::format("{} is not periodic", "xyz"[axis]));
}

/// What would have to be part of the pressure on the device, and is not.
void check_pressure(const Fix& barostat, const std::vector<Fix>& fixes, const System& system) {
  for (const Fix& other : fixes) {
    if (other.counts_virial && !barostat.is_one_of<BoxRelaxation>()) {
      throw Error(fmt::format("fix {} cannot count the virial of fix {}; use `fix_modify {} virial no`", barostat.id,
                              other.id, other.id));
    }
    if (other.is_one_of<Adapt>() && system.force_field.pair.tail)
      throw Error(fmt::format("fix {} cannot follow a tail correction that fix {} changes", barostat.id, other.id));
  }
}

void check_mirrors(const Fix& deform, const std::vector<Fix>& fixes) {
  for (const Fix& other : fixes) {
    const auto* const walls = std::get_if<ReflectingWalls>(&other.style);
    if (walls == nullptr) continue;
    for (const WallFace& face : walls->faces) {
      if (!changes(deform, face.axis) || face.place.varies()) continue;
      throw Error(fmt::format("fix {} moves the faces of {}, and the walls of fix {} would stay; give them a variable",
                              deform.id, "xyz"[face.axis], other.id));
    }
  }
}

void check_sllod(const Fix& fix, const Fix* deform) {
  if (deform == nullptr || std::get<Deform>(deform->style).remap != Deform::Remap::velocities)
    throw Error(fmt::format("fix {} (nvt/sllod) needs a `fix deform` with `remap v`", fix.id));
  if (fix.thermometer && fix.thermometer->is_plain() && fix.thermometer->axes == Thermometer{}.axes) {
    throw Error(
        fmt::format("fix {} (nvt/sllod) needs a temperature that leaves out the flow, such as `temp/deform`", fix.id));
  }
}

}  // namespace

bool PressureControl::is_hydrostatic(int axes) const {
  std::optional<Target> first;
  for (int at = 0; at < 6; ++at) {
    if (!targets[at] && at >= axes) continue;
    const Target target = targets[at].value_or(Target{});
    if (at < 3 && !first) first = target;
    const Target level = at < 3 ? *first : Target{};
    if (target.start != level.start || target.stop != level.stop) return false;
  }
  return true;
}

operation::PressureGoal pressure_goal(const PressureControl& control, const System& system, const Ramp& progress) {
  operation::PressureGoal goal{};
  goal.progress = progress;
  goal.is_hydrostatic = control.is_hydrostatic(0);
  goal.dimension = system.box.dimension;
  double set_axes = 0;
  double coupled_axes = 0;
  for (int at = 0; at < 6; ++at) {
    const std::optional<PressureControl::Target>& target = control.targets[at];
    if (at >= 3) goal.scales_tilt[at - 3] = control.scales_tilt[at - 3] && !target;
    if (!target) continue;
    goal.is_set[at] = true;
    goal.start[at] = target->start / system.units.pressure_per_density;
    goal.change[at] = (target->stop - target->start) / system.units.pressure_per_density;
    if (at >= 3) continue;
    ++set_axes;
    goal.is_loaded[at] = true;
    coupled_axes += (goal.is_coupled[at] = control.coupled[at]) ? 1 : 0;
  }
  goal.per_set_axis = set_axes > 0 ? 1 / set_axes : 0;
  goal.per_coupled_axis = coupled_axes > 0 ? 1 / coupled_axes : 0;
  return goal;
}

StoredEnergy stored_energy(const operation::PressureGoal& goal, std::int64_t step, const Triangular& edges,
                           const Triangular& reference, double reference_volume) {
  const operation::Tensor target = goal.at(step);
  return {goal.hydrostatic(target) * (goal.volume(edges) - reference_volume),
          0.5 * goal.load(target, edges, reference).trace()};
}

void check_box_fixes(const std::vector<Fix>& fixes, const System& system, bool minimizes) {
  std::array<const Fix*, 6> owners{};
  const Fix* barostat = nullptr;
  const Fix* deform = nullptr;
  for (const Fix& fix : fixes) {
    if (!fix.moves_box(minimizes)) continue;
    const Fix*& earlier = fix.is_one_of<Deform>() ? deform : barostat;
    if (earlier != nullptr)
      throw Error(
          fmt::format("fixes {} and {} both change the box in one way; use one for all axes", earlier->id, fix.id));
    earlier = &fix;
    for (int component = 0; component < 6; ++component) {
      if (!changes(fix, component)) continue;
      check_component(fix, system.box, component);
      if (owners[component] != nullptr)
        throw Error(
            fmt::format("fixes {} and {} both change {}", owners[component]->id, fix.id, kComponents[component]));
      owners[component] = &fix;
    }
  }
  if (barostat != nullptr) check_pressure(*barostat, fixes, system);
  if (deform != nullptr) check_mirrors(*deform, fixes);
  for (const Fix& fix : fixes) {
    const auto* const chain = std::get_if<NoseHoover>(&fix.style);
    if (chain != nullptr && chain->flow != NoseHoover::Flow::none && !minimizes) check_sllod(fix, deform);
  }
}

}  // namespace lockstep
