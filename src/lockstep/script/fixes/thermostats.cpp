#include "lockstep/script/fixes/engine_fix.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

constexpr FixTraits kRescales{.scalar = true, .takes_thermometer = true, .makes_thermometer = true};

/// A variable in place of the first temperature replaces both.
struct Temperatures {
  explicit Temperatures(Arguments& arguments)
      : start(arguments.peek().starts_with("v_") ? Value::parse(arguments, "the first temperature")
                                                 : Value{arguments.non_negative("the first temperature")}),
        stop(Value::parse(arguments, "the last temperature").number) {
    if (stop < 0) throw SyntaxError("the last temperature cannot be negative");
  }

  bool is_variable() const { return !start.variable.empty(); }
  std::optional<Parameter> variable(const Binder& binder) const {
    return is_variable() ? std::optional(binder.parameter(start)) : std::nullopt;
  }

  Value start;
  double stop;
};

/// What the thermostats with noise begin with.
struct Bath {
  explicit Bath(Arguments& arguments)
      : temperatures(arguments),
        style{temperatures.start.number, temperatures.stop, arguments.positive("the damping time"),
              parse_noise_seed(arguments)} {}

  Langevin bound(const Binder& binder) const {
    Langevin bath = style;
    for (const auto& [type, factor] : bath.time_factors) binder.session.workspace.require_atom_type(type);
    if (temperatures.is_variable()) bath.temperature = binder.formula(temperatures.start);
    return bath;
  }

  Temperatures temperatures;
  Langevin style;
};

FixMaker parse_langevin(Arguments& arguments) {
  Bath bath(arguments);
  Langevin& style = bath.style;
  std::string gjf = "no";
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"scale", "tally", "zero", "angmom", "gjf", "omega"});
    if (keyword == "scale") {
      if (style.time_factors.emplace_back(parse_type_factor(arguments)).second <= 0)
        throw SyntaxError("the factor must be above 0");
    } else if (keyword == "tally" || keyword == "zero") {
      (keyword == "zero" ? style.zeroes_noise : style.tallies) = arguments.yes_or_no(keyword);
    } else if (keyword == "gjf") {
      gjf = arguments.one_of("value of `gjf`", {"no", "vhalf", "vfull"});
    } else {
      arguments.require_no(keyword);
    }
  }
  return engine_fix({.scalar = true, .atom_columns = style.tallies ? 3 : 0, .takes_thermometer = true},
                    [=](const Binder& binder) -> FixStyle {
                      if (gjf == "no") return bath.bound(binder);
                      return Gjf{bath.bound(binder), gjf == "vhalf"};
                    });
}

FixMaker parse_gjf(Arguments& arguments) {
  const Bath bath(arguments);
  bool gives_half_step = true;
  while (!arguments.empty()) {
    if (arguments.keyword({"vel", "method"}) == "vel") {
      gives_half_step = arguments.one_of("velocity", {"vhalf", "vfull"}) == "vhalf";
    } else if (arguments.integer("the method", 1, 8) != 1) {
      throw SyntaxError("only `method 1` is supported");
    }
  }
  return engine_fix({.takes_thermometer = true}, [=](const Binder& binder) {
    return Gjf{bath.bound(binder), gives_half_step, true};
  });
}

FixMaker parse_temp_csvr(Arguments& arguments) {
  const Bath bath(arguments);
  return engine_fix(kRescales, [=](const Binder& binder) {
    const Langevin& given = bath.style;
    return StochasticRescale{given.start_temperature, given.stop_temperature, given.damping_time, given.seed,
                             bath.temperatures.variable(binder)};
  });
}

FixMaker parse_temp_rescale(Arguments& arguments) {
  const std::int64_t every = arguments.steps("the interval", 1);
  const Temperatures temperatures(arguments);
  const double window = arguments.non_negative("the window");
  const double fraction = arguments.non_negative("the fraction");
  return engine_fix(kRescales, [=](const Binder& binder) {
    return RescaleTemperature{every, temperatures.start.number,    temperatures.stop, window, fraction,
                              {},    temperatures.variable(binder)};
  });
}

FixMaker parse_temp_berendsen(Arguments& arguments) {
  const Temperatures temperatures(arguments);
  const double damping_time = arguments.positive("the damping time");
  return engine_fix(kRescales, [=](const Binder& binder) {
    return Berendsen{temperatures.start.number, temperatures.stop, damping_time, temperatures.variable(binder)};
  });
}

constexpr FixSyntax kThermostatStyles[] = {
    {"langevin", "TSTART|v_name TSTOP DAMP SEED [scale TYPE FACTOR] [tally|zero yes|no] [gjf no|vhalf|vfull]",
     parse_langevin},
    {"gjf", "TSTART|v_name TSTOP DAMP SEED [vel vhalf|vfull] [method 1]", parse_gjf},
    {"temp/csvr", "TSTART|v_name TSTOP DAMP SEED", parse_temp_csvr},
    {"temp/rescale", "N TSTART|v_name TSTOP WINDOW FRACTION", parse_temp_rescale},
    {"temp/berendsen", "TSTART|v_name TSTOP DAMP", parse_temp_berendsen},
};

}  // namespace

std::vector<FixSyntax> thermostat_fix_styles() { return joined(kThermostatStyles); }

}  // namespace lockstep::script
