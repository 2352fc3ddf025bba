#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

template <class Style>
FixStyle parse_nothing(Arguments& /*arguments*/) {
  return Style{};
}

FixStyle parse_langevin(Arguments& arguments) {
  const Langevin langevin{
      .start_temperature = arguments.non_negative("the first temperature"),
      .stop_temperature = arguments.non_negative("the last temperature"),
      .damping_time = arguments.positive("the damping time"),
      .seed = static_cast<std::uint32_t>(arguments.integer("the seed", 1, std::numeric_limits<std::uint32_t>::max()))};
  const Names switches{"angmom", "gjf", "omega", "tally", "zero"};
  while (std::ranges::count(switches, arguments.peek()) > 0) arguments.require_no(arguments.keyword(switches));
  return langevin;
}

FixStyle parse_momentum(Arguments& arguments) {
  RemoveMomentum momentum{.every = arguments.steps("the interval", 1)};
  arguments.keyword({"linear"});
  for (bool& axis : momentum.axes) axis = arguments.integer("the flag of an axis", 0, 1) == 1;
  return momentum;
}

FixStyle parse_temp_rescale(Arguments& arguments) {
  return RescaleTemperature{.every = arguments.steps("the interval", 1),
                            .start_temperature = arguments.non_negative("the first temperature"),
                            .stop_temperature = arguments.non_negative("the last temperature"),
                            .window = arguments.non_negative("the window"),
                            .fraction = arguments.non_negative("the fraction"),
                            .removed_degrees_of_freedom = std::nullopt};
}

FixStyle parse_aveforce(Arguments& arguments) {
  AverageForce force;
  for (std::optional<double>& extra : force.extra) {
    if (!arguments.accept("NULL")) extra = arguments.real("a force component");
  }
  return force;
}

constexpr FixSyntax kStyles[] = {
    {"nve", "", parse_nothing<Nve>},
    {"langevin", "TSTART TSTOP DAMP SEED", parse_langevin},
    {"momentum", "N linear 0|1 0|1 0|1", parse_momentum},
    {"temp/rescale", "N TSTART TSTOP WINDOW FRACTION", parse_temp_rescale},
    {"aveforce", "FX|NULL FY|NULL FZ|NULL", parse_aveforce},
    {"enforce2d", "", parse_nothing<Enforce2d>},
};

Action parse_fix(Arguments& arguments) {
  const std::string id = arguments.name("the fix's id");
  const std::string group_name = arguments.word("the group");
  const FixSyntax& syntax = kStyles[arguments.index_among("fix style", names_in(fix_styles()), true)];
  arguments.set_usage(fmt::format("fix ID GROUP {}{}{}", syntax.name, syntax.syntax.empty() ? "" : " ", syntax.syntax));
  return [=, style = syntax.parse(arguments)](Session& session) {
    Workspace& workspace = session.workspace;
    workspace.require_box();
    if (std::holds_alternative<Enforce2d>(style) && workspace.definition().box.dimension != 2) {
      throw Error("fix enforce2d needs `dimension 2`");
    }
    for (const Fix& earlier : workspace.simulation.fixes()) {
      if (earlier.id != id || earlier.style.index() == style.index()) continue;
      throw Error(fmt::format("fix `{0}` exists with another style; choose another id, or put `unfix {0}` first", id));
    }
    const GroupMask group = workspace.groups.find(group_name);
    if (group != kGroupAll) workspace.edit();  // hands the group's members to the simulation
    workspace.simulation.add_fix({id, group, style});
  };
}

Action parse_unfix(Arguments& arguments) {
  return [id = arguments.name("the fix's id")](Session& session) {
    session.workspace.fix(id);
    session.workspace.simulation.remove_fix(id);
  };
}

constexpr Command kCommands[] = {
    {"fix", "ID GROUP STYLE ARGUMENT...", parse_fix},
    {"unfix", "ID", parse_unfix},
};

}  // namespace

std::span<const FixSyntax> fix_styles() { return kStyles; }

std::span<const Command> fix_commands() { return kCommands; }

}  // namespace lockstep::script
