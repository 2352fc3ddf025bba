// The Nose-Hoover integrators, and the other fixes that steer the pressure.

#include <fmt/core.h>

#include "lockstep/script/boxes/pressure_keywords.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {
namespace {

constexpr FixTraits kSteersPressure{.takes_thermometer = true, .makes_thermometer = true, .makes_barometer = true};

/// All that nvt, nph and npt take.
struct ChainKeywords {
  ChainKeywords(Arguments& arguments, const Names& names, int links = 3)
      : thermostat{.damping_time = 0, .length = links} {
    constexpr int kLongestChain = 100;
    constexpr int kMostLoops = 10000;
    do {
      const std::string_view keyword = arguments.keyword(names);
      if (pressure.parse(keyword, arguments)) continue;
      if (keyword == "temp") {
        thermostat.start_temperature = arguments.positive("the first temperature");
        thermostat.stop_temperature = arguments.positive("the last temperature");
        thermostat.damping_time = arguments.positive("the damping time");
      }
      if (keyword == "tchain")
        thermostat.length = static_cast<int>(arguments.integer("the length of the chain", 1, kLongestChain));
      if (keyword == "pchain")
        barostat.length = static_cast<int>(arguments.integer("the length of the chain", 0, kLongestChain));
      if (keyword == "tloop")
        thermostat.loops = static_cast<int>(arguments.integer("the number of loops", 1, kMostLoops));
      if (keyword == "ploop")
        barostat.loops = std::max(1, static_cast<int>(arguments.integer("the number of loops", 0, kMostLoops)));
      if (keyword == "drag") barostat.drag = thermostat.drag = arguments.non_negative("the drag");
      if (keyword == "mtk") barostat.is_exact = arguments.yes_or_no(keyword);
      if (keyword == "flip") barostat.flips = arguments.yes_or_no(keyword);
      if (keyword == "ptemp") barostat.temperature = arguments.positive("the temperature");
      if (keyword == "dilate") dilated = arguments.word("the group");
      if (keyword == "psllod") shears_flow = arguments.yes_or_no(keyword);
    } while (!arguments.empty());
  }

  bool has_temperature() const { return thermostat.damping_time > 0; }

  PressureKeywords pressure{true};
  NoseHoover thermostat;
  Barostat barostat;
  std::string dilated = "all";
  bool shears_flow = false;
};

/// The keywords of a barostat among them have no effect without one.
Names thermostat_keywords() { return {"temp", "tchain", "tloop", "drag", "mtk", "pchain", "ploop", "nreset"}; }

FixMaker thermostat_from(const ChainKeywords& given, NoseHoover::Flow flow) {
  if (!given.has_temperature()) throw SyntaxError("fix nvt needs `temp TSTART TSTOP DAMP`");
  NoseHoover style = given.thermostat;
  style.flow = flow;
  return engine_fix({.scalar = true,
                     .vector = 4 * style.length,
                     .is_vector_extensive = false,
                     .takes_thermometer = true,
                     .makes_thermometer = true,
                     .removes_flow = flow != NoseHoover::Flow::none},
                    style);
}

FixMaker parse_nvt(Arguments& arguments) {
  return thermostat_from({arguments, thermostat_keywords()}, NoseHoover::Flow::none);
}

FixMaker parse_sllod(Arguments& arguments) {
  Names names = thermostat_keywords();
  names.emplace_back("psllod");
  const ChainKeywords given(arguments, names, 1);
  return thermostat_from(given, given.shears_flow ? NoseHoover::Flow::p_sllod : NoseHoover::Flow::sllod);
}

int barostat_vector_size(const FixStyle& any, int dimension) {
  const auto& style = std::get<Barostat>(any);
  const int components = style.control.is_isotropic(dimension) ? 1 : style.control.sets_tilts() ? 6 : 3;
  return 4 * ((style.thermostat ? style.thermostat->length : 0) + components + style.length) +
         (style.control.is_hydrostatic(dimension) ? 0 : 1);
}

template <bool HasThermostat>
FixMaker parse_barostat(Arguments& arguments) {
  const ChainKeywords given(arguments, PressureKeywords::names_with({"temp", "tchain", "tloop", "drag", "mtk", "pchain",
                                                                     "ploop", "flip", "ptemp", "dilate"}));
  if (given.has_temperature() != HasThermostat)
    throw SyntaxError(HasThermostat ? "fix npt needs `temp TSTART TSTOP DAMP`" : "fix nph takes no `temp`; use npt");
  if (!given.pressure.has_targets()) throw SyntaxError("a barostat needs a pressure, such as `iso PSTART PSTOP DAMP`");
  FixTraits traits = kSteersPressure;
  traits.scalar = true;
  traits.is_vector_extensive = false;
  traits.vector_size = barostat_vector_size;
  return engine_fix(traits, [=](const Binder& binder) {
    Barostat style = given.barostat;
    style.control = given.pressure.control(binder.box);
    style.control.dilated = binder.session.workspace.groups.find(given.dilated);
    if (HasThermostat) {
      style.thermostat = given.thermostat;
      style.temperature.reset();
    }
    return style;
  });
}

FixMaker parse_press_berendsen(Arguments& arguments) {
  PressureKeywords pressure(true);
  double modulus = 10;
  bool dilates_all = true;
  do {
    const std::string_view keyword = arguments.keyword({"iso", "aniso", "x", "y", "z", "couple", "modulus", "dilate"});
    if (keyword == "modulus") modulus = arguments.positive("the modulus");
    if (keyword == "dilate") dilates_all = arguments.one_of("value of `dilate`", {"all", "partial"}) == "all";
    pressure.parse(keyword, arguments);
  } while (!arguments.empty());
  if (!pressure.has_targets()) throw SyntaxError("a barostat needs a pressure, such as `iso PSTART PSTOP DAMP`");
  return [=](Session& session, Identity identity) {
    const GroupMask dilated = dilates_all ? kGroupAll : identity.group;
    return engine_fix(kSteersPressure, [=](const Binder& binder) {
      BerendsenBarostat style{pressure.control(binder.box), modulus};
      style.control.dilated = dilated;
      return style;
    })(session, std::move(identity));
  };
}

FixMaker parse_box_relax(Arguments& arguments) {
  PressureKeywords pressure(false);
  double most_strain = BoxRelaxation{}.most_strain;
  do {
    const std::string_view keyword = arguments.keyword(PressureKeywords::names_with({"vmax", "dilate"}));
    if (keyword == "vmax") most_strain = arguments.positive("the largest strain");
    if (keyword == "dilate" && arguments.one_of("value of `dilate`", {"all", "partial"}) != "all")
      throw SyntaxError(
          "only `dilate all` is supported: with some atoms left behind, the pressure is not the slope of the energy");
    pressure.parse(keyword, arguments);
  } while (!arguments.empty());
  if (!pressure.has_targets()) throw SyntaxError("fix box/relax needs a pressure, such as `iso P`");
  FixTraits traits = kSteersPressure;
  traits.scalar = true;
  return engine_fix(traits, [=](const Binder& binder) {
    return BoxRelaxation{pressure.control(binder.box), most_strain};
  });
}

constexpr FixSyntax kChainAndPressureStyles[] = {
    {"nvt", "temp TSTART TSTOP DAMP [tchain N] [tloop N] [drag FACTOR]", parse_nvt},
    {"nvt/sllod", "temp TSTART TSTOP DAMP [tchain N] [tloop N] [drag FACTOR] [psllod yes|no]", parse_sllod},
    {"npt", "temp TSTART TSTOP DAMP [tchain N] [tloop N], and the keywords of nph", parse_barostat<true>},
    {"nph",
     "iso|aniso|tri|x|y|z|xy|xz|yz PSTART PSTOP DAMP... [couple none|xyz|xy|yz|xz] [pchain|ploop|nreset N] [drag "
     "FACTOR] "
     "[ptemp T] [dilate GROUP] [mtk|flip|scalexy|scalexz|scaleyz yes|no] [fixedpoint X Y Z]",
     parse_barostat<false>},
    {"press/berendsen",
     "iso|aniso|x|y|z PSTART PSTOP DAMP... [couple none|xyz|xy|yz|xz] [modulus K] [dilate all|partial]",
     parse_press_berendsen},
    {"box/relax",
     "iso|aniso|tri|x|y|z|xy|xz|yz P... [couple none|xyz|xy|yz|xz] [vmax STRAIN] [nreset N] [scalexy|scalexz|scaleyz "
     "yes|no] "
     "[fixedpoint X Y Z]",
     parse_box_relax},
};

}  // namespace

std::vector<FixSyntax> box_fix_styles() { return joined(kChainAndPressureStyles, deform_fix_styles()); }

}  // namespace lockstep::script
