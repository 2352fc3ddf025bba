// Integrators, and constraints on the motion of a group.
#include "lockstep/model/box_shape.hpp"
#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

FixMaker parse_nve(Arguments& /*arguments*/) { return engine_fix({}, Nve{}); }

FixMaker parse_nve_limit(Arguments& arguments) {
  return engine_fix({.scalar = true}, LimitedNve{arguments.positive("the longest move")});
}

FixMaker parse_brownian(Arguments& arguments) {
  Brownian style{arguments.non_negative("the temperature"), parse_noise_seed(arguments), 0};
  while (!arguments.empty()) {
    if (arguments.keyword({"gamma_t", "rng"}) == "gamma_t") {
      style.friction = arguments.positive("the friction");
    } else {
      style.noise =
          static_cast<Brownian::Noise>(arguments.index_among("kind of noise", {"uniform", "gaussian", "none"}));
    }
  }
  if (style.friction == 0) throw SyntaxError("fix brownian needs the friction, as in `gamma_t 1.0`");
  return engine_fix({}, style);
}

double parse_period(Arguments& arguments) {
  const double period = arguments.real("the period");
  if (period == 0) throw SyntaxError("the period cannot be 0");
  return period;
}

void scale_lengths(SomeAxes<double>& lengths, const Binder& binder, LengthUnits units) {
  for (int axis = 0; axis < 3; ++axis) {
    std::optional<double>& length = lengths[axis];
    if (length) *length *= binder.length(units, axis);
  }
}

void require_plane_motion(const Move& move) {
  const bool leaves = move.steady_velocity[2].value_or(0) != 0 || move.displacement[2] || move.velocity[2] ||
                      (move.oscillation && move.oscillation->amplitude[2].value_or(0) != 0) ||
                      (move.rotation && (move.rotation->axis[0] != 0 || move.rotation->axis[1] != 0));
  if (leaves) throw Error("this motion would take the atoms of a two-dimensional system out of their plane");
}

FixMaker parse_move(Arguments& arguments) {
  const std::string_view kind = arguments.one_of("move style", {"linear", "wiggle", "rotate", "transrot", "variable"});
  Move move;
  SomeAxes<Value> displacement;
  SomeAxes<Value> velocity;
  if (kind == "linear") move.steady_velocity = parse_numbers_or_null(arguments, "a velocity");
  if (kind == "transrot")
    move.steady_velocity = {arguments.real("a velocity"), arguments.real("a velocity"), arguments.real("a velocity")};
  if (kind == "wiggle") move.oscillation = {parse_numbers_or_null(arguments, "an amplitude"), parse_period(arguments)};
  if (kind == "rotate" || kind == "transrot") {
    move.rotation = {parse_vector(arguments, "the centre"),
                     unit_vector(parse_vector(arguments, "the axis"), "the axis"), parse_period(arguments)};
  }
  if (kind == "variable") {
    displacement = Value::parse_axes(arguments, "a displacement");
    velocity = Value::parse_axes(arguments, "a velocity");
  }
  LengthUnits units;
  while (!arguments.empty()) {
    arguments.keyword({"units"});
    units.parse(arguments);
  }
  return engine_fix({.atom_columns = 3}, [=](const Binder& binder) {
    Move style = move;
    scale_lengths(style.steady_velocity, binder, units);
    if (style.oscillation) scale_lengths(style.oscillation->amplitude, binder, units);
    for (int axis = 0; axis < 3 && style.rotation; ++axis) style.rotation->centre[axis] *= binder.length(units, axis);
    style.displacement = binder.formulas(displacement);
    style.velocity = binder.formulas(velocity);
    if (binder.box.dimension == 2) require_plane_motion(style);
    return style;
  });
}

FixMaker parse_momentum(Arguments& arguments) {
  RemoveMomentum style{.every = arguments.steps("the interval", 1), .axes = {}};
  bool is_linear = false;
  do {
    const std::string_view keyword = arguments.keyword({"linear", "angular", "rescale"});
    style.angular |= keyword == "angular";
    style.keeps_energy |= keyword == "rescale";
    if (keyword != "linear") continue;
    is_linear = true;
    for (bool& axis : style.axes) axis = arguments.integer("the flag of an axis", 0, 1) == 1;
  } while (!arguments.empty());
  if (!is_linear && !style.angular) throw SyntaxError("fix momentum needs `linear` or `angular`");
  return engine_fix({}, style);
}

double place_in(const Binder& binder, std::string_view units, int axis, double number) {
  if (units != "fraction") return number * binder.length({units == "lattice"}, axis);
  const Box& box = binder.session.workspace.definition().box;
  if (box.follows_atoms(axis, 0) || box.follows_atoms(axis, 1))
    throw Error("`units fraction` needs faces that do not follow the atoms");
  const auto [lo, hi] = bounds_of(box);
  return lo[axis] + number * (hi[axis] - lo[axis]);
}

FixMaker parse_recenter(Arguments& arguments) {
  Recenter recenter;
  for (int axis = 0; axis < 3; ++axis) {
    recenter.axes[axis] = !arguments.accept("NULL");
    if (recenter.axes[axis] && !arguments.accept("INIT"))
      recenter.place[axis] = arguments.real("a coordinate, INIT or NULL");
  }
  std::string shifted;
  std::string units = "lattice";
  while (!arguments.empty()) {
    if (arguments.keyword({"shift", "units"}) == "shift") {
      shifted = arguments.word("the group");
    } else {
      units = arguments.one_of("kind of units", {"lattice", "box", "fraction"});
    }
  }
  return engine_fix({.scalar = true, .vector = 3}, [=](const Binder& binder) {
    Recenter style = recenter;
    if (units == "fraction") style.fraction = style.place;
    if (!shifted.empty()) style.shifted = binder.session.workspace.groups.find(shifted);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::optional<double>& place = style.place[axis]) place = place_in(binder, units, axis, *place);
    }
    return style;
  });
}

FixMaker parse_enforce2d(Arguments& /*arguments*/) {
  return engine_fix({}, [](const Binder& binder) {
    if (binder.box.dimension != 2) throw Error("fix enforce2d needs `dimension 2`");
    return Enforce2d{};
  });
}

constexpr FixSyntax kMotionStyles[] = {
    {"nve", "", parse_nve},
    {"nve/limit", "DISTANCE", parse_nve_limit},
    {"brownian", "T SEED gamma_t FRICTION [rng uniform|gaussian|none]", parse_brownian},
    {"move",
     "linear VX VY VZ | wiggle AX AY AZ PERIOD | rotate PX PY PZ RX RY RZ PERIOD | transrot VX VY VZ PX PY PZ RX RY RZ "
     "PERIOD | "
     "variable DX DY DZ VX VY VZ [units lattice|box]",
     parse_move},
    {"momentum", "N [linear 0|1 0|1 0|1] [angular] [rescale]", parse_momentum},
    {"recenter", "X|INIT|NULL Y|INIT|NULL Z|INIT|NULL [shift GROUP] [units lattice|box|fraction]", parse_recenter},
    {"enforce2d", "", parse_enforce2d},
};

}  // namespace

std::vector<FixSyntax> motion_fix_styles() { return joined(kMotionStyles, thermostat_fix_styles()); }

}  // namespace lockstep::script
