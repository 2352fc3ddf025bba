#include <algorithm>
#include <limits>

#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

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

template <FixStyle (*Parse)(Arguments&)>
FixMaker engine_fix(Arguments& arguments) {
  return [style = Parse(arguments)](Session& session, const Identity& identity) {
    if (std::holds_alternative<Enforce2d>(style) && session.workspace.definition().box.dimension != 2)
      throw Error("fix enforce2d needs `dimension 2`");
    return std::make_shared<EngineFix>(session, identity, style);
  };
}

constexpr FixSyntax kStyles[] = {
    {"nve", "", engine_fix<parse_nothing<Nve>>},
    {"langevin", "TSTART TSTOP DAMP SEED", engine_fix<parse_langevin>},
    {"momentum", "N linear 0|1 0|1 0|1", engine_fix<parse_momentum>},
    {"temp/rescale", "N TSTART TSTOP WINDOW FRACTION", engine_fix<parse_temp_rescale>},
    {"aveforce", "FX|NULL FY|NULL FZ|NULL", engine_fix<parse_aveforce>},
    {"enforce2d", "", engine_fix<parse_nothing<Enforce2d>>},
};

}  // namespace

std::vector<FixSyntax> motion_fix_styles() { return joined(kStyles); }

}  // namespace lockstep::script
