#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lockstep/model/velocities.hpp"
#include "lockstep/script/commands/atom_numbers.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/computes/temperature.hpp"

namespace lockstep::script {
namespace {

/// The keywords, which every style takes and uses as far as they apply.
struct Keywords {
  ThermalVelocities thermal;
  LengthUnits units;
  std::optional<std::string> compute;
  bool keeps_bias = false;

  TemperatureGoal goal(Session& session, GroupMask group, double temperature) const {
    if (!compute) return {temperature};
    const Thermometer thermometer = thermometer_of(session, *compute);
    if (thermometer.atoms.group != group) {
      session.log.warn(fmt::format("compute `{}` measures another group than `velocity` changes", *compute));
    }
    return {temperature, thermometer, keeps_bias};
  }

  void assign(double& component, double value) const { component = thermal.add_to_present ? component + value : value; }
};

using Operation = std::function<void(Session&, GroupMask, const Keywords&)>;

Keywords parse_keywords(Arguments& arguments) {
  Keywords keywords;
  ThermalVelocities& thermal = keywords.thermal;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"dist", "sum", "mom", "rot", "loop", "units", "temp", "bias"});
    if (keyword == "dist") thermal.gaussian = arguments.one_of("distribution", {"uniform", "gaussian"}) == "gaussian";
    if (keyword == "sum") thermal.add_to_present = arguments.yes_or_no(keyword);
    if (keyword == "mom") thermal.without_momentum = arguments.yes_or_no(keyword);
    if (keyword == "rot") thermal.without_rotation = arguments.yes_or_no(keyword);
    if (keyword == "loop")
      thermal.order = static_cast<DrawOrder>(arguments.index_among("loop", {"all", "local", "geom"}));
    if (keyword == "units") keywords.units.parse(arguments);
    if (keyword == "bias") keywords.keeps_bias = arguments.yes_or_no(keyword);
    if (keyword == "temp") keywords.compute = arguments.name("the compute");
  }
  if (keywords.keeps_bias && !keywords.compute) throw Error("`bias yes` needs `temp` and a compute that has a bias");
  return keywords;
}

Operation parse_create(Arguments& arguments) {
  const double temperature = arguments.non_negative("the temperature");
  const std::int32_t seed = arguments.seed();
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    ThermalVelocities request = keywords.thermal;
    request.goal = keywords.goal(session, group, temperature);
    request.seed = seed;
    create_velocities(session.workspace.edit(), group, request);
  };
}

Operation parse_set_velocity(Arguments& arguments) {
  std::array<std::optional<AtomNumbers>, 3> components;
  for (auto& component : components) {
    if (!arguments.accept("NULL")) component.emplace(arguments, "a velocity component");
  }
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    Workspace& workspace = session.workspace;
    const Indices members = members_of(workspace.definition().atoms, group);
    std::vector<std::pair<int, AtomNumbers::Values>> given;
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<AtomNumbers>& component = components[axis];
      if (!component) continue;
      AtomNumbers::Values values = component->evaluate(session, group);
      // As in LAMMPS, a variable is always in box units.
      if (!component->is_variable()) values.common = keywords.units.to_box(workspace, axis, values.common);
      if (std::ranges::any_of(members, [&](std::size_t index) { return values[index] != 0; })) {
        workspace.require_axis_of_motion(axis);
      }
      given.emplace_back(axis, std::move(values));
    }
    workspace.edit().atoms.change_at(members, [&](std::size_t index, Atom& atom) {
      for (const auto& [axis, values] : given) keywords.assign(atom.velocity[axis], values[index]);
    });
  };
}

Operation parse_velocity_ramp(Arguments& arguments) {
  const auto component = static_cast<int>(arguments.index_among("velocity component", {"vx", "vy", "vz"}));
  const SpatialRamp ramp(arguments, component, "velocity");
  return [=](Session& session, GroupMask group, const Keywords& keywords) {
    Workspace& workspace = session.workspace;
    workspace.require_axis_of_motion(component);
    for (Atom& atom : workspace.edit().atoms.change_each()) {
      if ((atom.groups & group) == 0) continue;
      keywords.assign(atom.velocity[component], ramp.at(workspace, keywords.units, atom.position));
    }
  };
}

Operation parse_operation(Arguments& arguments) {
  const std::string_view style = arguments.one_of("velocity style", {"create", "set", "scale", "ramp", "zero"});
  if (style == "create") return parse_create(arguments);
  if (style == "set") return parse_set_velocity(arguments);
  if (style == "ramp") return parse_velocity_ramp(arguments);
  if (style == "scale") {
    return [temperature = arguments.non_negative("the temperature")](Session& session, GroupMask group,
                                                                     const Keywords& keywords) {
      const TemperatureGoal goal = keywords.goal(session, group, temperature);
      scale_to_temperature(session.workspace.edit(), group, goal);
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

constexpr Command kVelocityCommands[] = {
    {"velocity",
     "GROUP create TEMP SEED | set VX VY VZ | scale TEMP | ramp vx|vy|vz VLO VHI x|y|z LO HI | zero linear|angular "
     "[dist uniform|gaussian] [sum|mom|rot|bias yes|no] [temp COMPUTE] [loop all|local|geom] [units lattice|box]",
     parse_velocity},
};

}  // namespace

std::vector<Command> velocity_commands() { return joined(kVelocityCommands); }

}  // namespace lockstep::script
