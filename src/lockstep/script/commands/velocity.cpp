#include <algorithm>
#include <array>
#include <utility>

#include "lockstep/model/velocities.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/commands/number_or_variable.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// The keywords, which every style takes and uses as far as they apply.
struct Keywords {
  ThermalVelocities thermal;
  LengthUnits units;

  void assign(double& component, double value) const { component = thermal.add_to_present ? component + value : value; }
};

using Operation = std::function<void(Session&, GroupMask, const Keywords&)>;

Keywords parse_keywords(Arguments& arguments) {
  Keywords keywords;
  ThermalVelocities& thermal = keywords.thermal;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"dist", "sum", "mom", "rot", "loop", "units", "bias"});
    if (keyword == "dist") thermal.gaussian = arguments.one_of("distribution", {"uniform", "gaussian"}) == "gaussian";
    if (keyword == "sum") thermal.add_to_present = arguments.yes_or_no(keyword);
    if (keyword == "mom") thermal.without_momentum = arguments.yes_or_no(keyword);
    if (keyword == "rot") thermal.without_rotation = arguments.yes_or_no(keyword);
    if (keyword == "loop")
      thermal.order = static_cast<DrawOrder>(arguments.index_among("loop", {"all", "local", "geom"}));
    if (keyword == "units") keywords.units.parse(arguments);
    if (keyword == "bias") arguments.require_no(keyword);
  }
  return keywords;
}

Operation parse_create(Arguments& arguments) {
  const double temperature = arguments.non_negative("the temperature");
  const std::int32_t seed = arguments.seed();
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    ThermalVelocities request = keywords.thermal;
    request.temperature = temperature;
    request.seed = seed;
    create_velocities(session.workspace.edit(), group, request);
  };
}

Operation parse_set(Arguments& arguments) {
  std::array<std::optional<NumberOrVariable>, 3> components;
  for (auto& component : components) {
    if (!arguments.accept("NULL")) component.emplace(arguments, "a velocity component");
  }
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    std::array<std::optional<double>, 3> values;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<NumberOrVariable>& component = components[axis];
      if (!component) continue;
      const double value = component->value(session);
      if (value != 0) session.workspace.require_axis_of_motion(axis);
      // As in LAMMPS, a variable is always in box units.
      values[axis] = component->is_variable() ? value : keywords.units.to_box(session.workspace, axis, value);
    }
    for (Atom& atom : session.workspace.edit().atoms) {
      for (int axis = 0; axis < 3 && (atom.groups & group) != 0; ++axis) {
        if (const std::optional<double> value = values[axis]) keywords.assign(atom.velocity[axis], *value);
      }
    }
  };
}

Operation parse_ramp(Arguments& arguments) {
  const auto component = static_cast<int>(arguments.index_among("velocity component", {"vx", "vy", "vz"}));
  const std::array<double, 2> speeds{arguments.real("the first velocity"), arguments.real("the last velocity")};
  const int axis = parse_axis(arguments);
  const std::array<double, 2> places{arguments.real("the first coordinate"), arguments.real("the last coordinate")};
  if (places[0] == places[1]) throw Error("the ramp's two coordinates must differ");
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    Workspace& workspace = session.workspace;
    workspace.require_axis_of_motion(component);
    const double first_speed = keywords.units.to_box(workspace, component, speeds[0]);
    const double last_speed = keywords.units.to_box(workspace, component, speeds[1]);
    const double from = keywords.units.to_box(workspace, axis, places[0]);
    const double to = keywords.units.to_box(workspace, axis, places[1]);
    for (Atom& atom : workspace.edit().atoms) {
      if ((atom.groups & group) == 0) continue;
      const double fraction = std::clamp((atom.position[axis] - from) / (to - from), 0.0, 1.0);
      keywords.assign(atom.velocity[component], first_speed + fraction * (last_speed - first_speed));
    }
  };
}

Operation parse_operation(Arguments& arguments) {
  const std::string_view style = arguments.one_of("velocity style", {"create", "set", "scale", "ramp", "zero"});
  if (style == "create") return parse_create(arguments);
  if (style == "set") return parse_set(arguments);
  if (style == "ramp") return parse_ramp(arguments);
  if (style == "scale") {
    return
        [temperature = arguments.non_negative("the temperature")](Session& session, GroupMask group, const Keywords&) {
          scale_to_temperature(session.workspace.edit(), group, temperature);
        };
  }
  const auto remove =
      arguments.one_of("momentum", {"linear", "angular"}) == "linear" ? remove_momentum : remove_rotation;
  return [=](Session& session, GroupMask group, const Keywords&) { remove(session.workspace.edit(), group); };
}

Action parse_velocity(Arguments& arguments) {
  const std::string group = arguments.word("the group");
  const Operation operation = parse_operation(arguments);
  const Keywords keywords = parse_keywords(arguments);
  return [=](Session& session) {
    session.workspace.require_box();
    if (session.workspace.definition().atoms.empty()) throw Error("there are no atoms yet; create or read them first");
    operation(session, session.workspace.groups.find(group), keywords);
  };
}

constexpr Command kCommands[] = {
    {"velocity",
     "GROUP create TEMP SEED | set VX VY VZ | scale TEMP | ramp vx|vy|vz VLO VHI x|y|z LO HI | zero linear|angular "
     "[dist uniform|gaussian] [sum|mom|rot yes|no] [loop all|local|geom] [units lattice|box]",
     parse_velocity},
};

}  // namespace

std::vector<Command> velocity_commands() { return joined(kCommands); }

}  // namespace lockstep::script
