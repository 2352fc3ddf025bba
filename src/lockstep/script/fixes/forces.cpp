#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

std::string parse_region_alone(Arguments& arguments) {
  std::string region;
  while (!arguments.empty()) {
    arguments.keyword({"region"});
    region = arguments.word("the region");
  }
  return region;
}

FixMaker parse_setforce(Arguments& arguments) {
  const SomeAxes<Value> force = Value::parse_axes(arguments, "a force component");
  return engine_fix({.vector = 3}, [=, region = parse_region_alone(arguments)](const Binder& binder) {
    return SetForce{binder.formulas(force), binder.region(region)};
  });
}

FixMaker parse_aveforce(Arguments& arguments) {
  const SomeAxes<Value> force = Value::parse_axes(arguments, "a force component");
  return engine_fix({.vector = 3}, [=, region = parse_region_alone(arguments)](const Binder& binder) {
    AverageForce style{{}, binder.region(region)};
    for (int axis = 0; axis < 3; ++axis) {
      if (const std::optional<Value>& extra = force[axis]) style.extra[axis] = binder.parameter(*extra);
    }
    return style;
  });
}

std::array<Value, 3> parse_values(Arguments& arguments, std::string_view what) {
  return {Value::parse(arguments, what), Value::parse(arguments, what), Value::parse(arguments, what)};
}

FixMaker parse_addforce(Arguments& arguments) {
  const std::array<Value, 3> force = parse_values(arguments, "a force component");
  const bool is_variable = std::ranges::any_of(force, [](const Value& value) { return !value.variable.empty(); });
  std::string region;
  std::int64_t every = 1;
  std::optional<Value> energy;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"every", "region", "energy"});
    if (keyword == "every") every = arguments.steps("the interval", 1);
    if (keyword == "region") region = arguments.word("the region");
    if (keyword == "energy") energy = Value::parse(arguments, "the energy");
  }
  if (energy && !is_variable)
    throw SyntaxError("`energy` is for a force that is a variable; that of a constant one is known");
  return engine_fix({.scalar = true, .vector = 3, .has_virial = true}, [=](const Binder& binder) {
    AddForce style{
        {binder.formula(force[0]), binder.formula(force[1]), binder.formula(force[2])}, binder.region(region), every};
    if (is_variable) style.energy = binder.formula(energy.value_or(Value{}));
    return style;
  });
}

/// The size, and then the polar angle and the azimuth in degrees, or the three components.
using GravityNumbers = std::array<double, 4>;

Vec3<double> acceleration_of(GravityNumbers numbers, bool has_angles, int dimension) {
  Vec3<double> direction{numbers[1], numbers[2], dimension == 3 ? numbers[3] : 0};
  if (has_angles) {
    const double polar = numbers[1] * (std::numbers::pi / 180);
    const double azimuth = numbers[2] * (std::numbers::pi / 180);
    direction = dimension == 2 ? Vec3<double>{math::sin(polar), math::cos(polar), 0}
                               : Vec3<double>{math::sin(polar) * math::cos(azimuth),
                                              math::sin(polar) * math::sin(azimuth), math::cos(polar)};
  }
  return scaled(unit_vector(direction, "the direction of gravity"), numbers[0]);
}

FixMaker parse_gravity(Arguments& arguments) {
  std::array<Value, 4> values{Value::parse(arguments, "the acceleration")};
  const std::string_view kind = arguments.one_of("kind of direction", {"chute", "spherical", "vector"});
  if (kind == "spherical") values[2] = Value::parse(arguments, "the azimuth");
  if (kind == "vector") {
    std::ranges::copy(parse_values(arguments, "a component"), values.begin() + 1);
  } else {
    values[1] = Value::parse(arguments, "the angle");
  }
  return engine_fix({.scalar = true}, [=](const Binder& binder) {
    Gravity style;
    if (!binder.has_variables) return style;
    std::array<Parameter, 4> given;
    std::ranges::transform(values, given.begin(), [&](const Value& value) { return binder.parameter(value); });
    for (int axis = 0; axis < 3; ++axis) {
      const auto component = [=, dimension = binder.box.dimension](std::int64_t step) {
        GravityNumbers numbers{};
        std::ranges::transform(given, numbers.begin(), [=](const Parameter& one) { return one.value(step); });
        if (kind == "chute") numbers[1] = 180 - numbers[1];
        return acceleration_of(numbers, kind != "vector", dimension)[axis];
      };
      style.acceleration[axis] = std::ranges::any_of(given, &Parameter::varies)
                                     ? Parameter(component, std::ranges::any_of(given, &Parameter::reads_state))
                                     : component(0);
    }
    return style;
  });
}

FixMaker parse_viscous(Arguments& arguments) {
  Viscous style{arguments.real("the friction")};
  while (!arguments.empty()) {
    arguments.keyword({"scale"});
    style.factors.push_back(parse_type_factor(arguments));
  }
  return engine_fix({}, [=](const Binder& binder) {
    for (const auto& [type, factor] : style.factors) binder.session.workspace.require_atom_type(type);
    return style;
  });
}

FixMaker parse_spring(Arguments& arguments) {
  const bool couples = arguments.one_of("spring style", {"tether", "couple"}) == "couple";
  const std::string other = couples ? arguments.word("the other group") : "";
  const Spring spring{arguments.real("the stiffness"), parse_numbers_or_null(arguments, "a coordinate"),
                      arguments.non_negative("the rest length")};
  return engine_fix({.scalar = true, .vector = 4}, [=](const Binder& binder) {
    Spring style = spring;
    if (couples) style.other = binder.session.workspace.groups.find(other);
    return style;
  });
}

FixMaker parse_spring_self(Arguments& arguments) {
  const Value stiffness = arguments.peek().starts_with("v_") ? Value::parse(arguments, "the stiffness")
                                                             : Value{arguments.positive("the stiffness")};
  const std::string_view letters =
      arguments.empty() ? "xyz" : arguments.one_of("set of axes", {"xyz", "xy", "xz", "yz", "x", "y", "z"});
  std::array<bool, 3> axes{};
  for (const char letter : letters) axes[letter - 'x'] = true;
  return engine_fix({.scalar = true}, [=](const Binder& binder) {
    return SelfSpring{binder.formula(stiffness), axes};
  });
}

constexpr FixSyntax kForceStyles[] = {
    {"setforce", "FX|NULL FY|NULL FZ|NULL [region ID]", parse_setforce},
    {"addforce", "FX FY FZ [every N] [region ID] [energy v_name]", parse_addforce},
    {"aveforce", "FX|NULL FY|NULL FZ|NULL [region ID]", parse_aveforce},
    {"gravity", "G chute ANGLE | G spherical PHI THETA | G vector X Y Z", parse_gravity},
    {"viscous", "FRICTION [scale TYPE FACTOR]", parse_viscous},
    {"spring", "tether K X|NULL Y|NULL Z|NULL R0 | couple GROUP K X|NULL Y|NULL Z|NULL R0", parse_spring},
    {"spring/self", "K [xyz|xy|xz|yz|x|y|z]", parse_spring_self},
};

}  // namespace

std::vector<FixSyntax> force_fix_styles() { return joined(kForceStyles, wall_fix_styles(), adapt_fix_styles()); }

}  // namespace lockstep::script
