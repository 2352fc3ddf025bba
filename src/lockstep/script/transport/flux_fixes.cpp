// The fixes that drive a flux of heat or momentum.

#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

constexpr FixTraits kGivesOneNumber{.scalar = true, .is_scalar_extensive = false};

FixMaker heat_fix(std::int64_t every, const Value& flux, const std::string& region, bool corrects_positions) {
  return engine_fix(kGivesOneNumber, [=](const Binder& binder) {
    return AddHeat{every, binder.formula(flux), binder.region(region), corrects_positions};
  });
}

FixMaker parse_heat(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the interval", 1);
  const Value flux = Value::parse(arguments, "the flux");
  std::string region;
  while (!arguments.empty()) {
    arguments.keyword({"region"});
    region = arguments.word("the region");
  }
  return heat_fix(every, flux, region, false);
}

FixMaker parse_ehex(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the interval", 1);
  const Value flux{arguments.real("the flux")};
  std::string region;
  bool corrects_positions = true;
  while (!arguments.empty()) {
    const std::string keyword(arguments.keyword({"region", "hex", "constrain", "com"}));
    if (keyword == "region") {
      region = arguments.word("the region");
    } else if (keyword == "hex") {
      corrects_positions = false;
    } else {
      throw SyntaxError("`" + keyword + "` is not supported: it needs SHAKE or RATTLE, and there are no constraints");
    }
  }
  return heat_fix(every, flux, region, corrects_positions);
}

FixMaker parse_swaps(Arguments& arguments, bool of_momentum) {
  Swaps style{.every = arguments.steps("the interval", 1)};
  if (of_momentum) style.component = parse_axis(arguments);
  style.axis = parse_axis(arguments);
  style.layers = arguments.count("the number of layers", 4);
  if (style.layers % 2 != 0) throw Error("the number of layers must be even");
  while (!arguments.empty()) {
    if (arguments.keyword(of_momentum ? Names{"swap", "vtarget"} : Names{"swap"}) == "swap") {
      style.pairs = arguments.count("the number of swaps");
    } else if (arguments.accept("INF")) {
      style.target_speed.reset();
    } else {
      style.target_speed = arguments.positive("the target velocity");
    }
  }
  return engine_fix(kGivesOneNumber, [=](const Binder& binder) {
    for (const int axis : {style.axis, style.component.value_or(0)})
      binder.session.workspace.require_axis_of_motion(axis);
    return style;
  });
}

FixMaker parse_thermal_conductivity(Arguments& arguments) { return parse_swaps(arguments, false); }
FixMaker parse_viscosity(Arguments& arguments) { return parse_swaps(arguments, true); }

}  // namespace

std::vector<FixSyntax> transport_fix_styles() {
  return {{"heat", "N FLUX|v_name [region REGION]", parse_heat},
          {"ehex", "N FLUX [region REGION] [hex]", parse_ehex},
          {"thermal/conductivity", "N x|y|z LAYERS [swap N]", parse_thermal_conductivity},
          {"viscosity", "N x|y|z x|y|z LAYERS [swap N] [vtarget SPEED|INF]", parse_viscosity}};
}

}  // namespace lockstep::script
