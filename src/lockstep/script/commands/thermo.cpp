#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

Action parse_thermo(Arguments& arguments) {
  ThermoSchedule schedule;
  if (arguments.peek().starts_with("v_")) {
    schedule.variable = arguments.name("the variable").substr(2);
  } else {
    schedule.every = arguments.steps("the interval");
  }
  return [=](Session& session) { session.workspace.thermo_schedule = schedule; };
}

std::vector<ThermoColumn> without_ranges(Session& session, const std::vector<ThermoColumn>& columns) {
  std::vector<ThermoColumn> each;
  for (const ThermoColumn& column : columns) {
    if (!column.reference) {
      each.push_back(column);
      continue;
    }
    for (const Reference& one : spread(session, *column.reference, Spread::elements)) each.emplace_back(one.text());
  }
  return each;
}

Action parse_thermo_style(Arguments& arguments) {
  const std::string_view name = arguments.one_of("thermo style", {"one", "multi", "yaml", "custom"});
  ThermoStyle style;
  if (name == "custom") {
    do {
      const std::string word = arguments.word("a keyword");
      // A name that is not known yet must not hide a fault in a later one.
      if (word.find(kSomeNumber) == std::string::npos) style.columns.emplace_back(word);
    } while (!arguments.empty());
  } else if (name == "yaml") {
    style = ThermoStyle::yaml();
  } else {
    style = name == "one" ? ThermoStyle::one() : ThermoStyle::multi();
  }
  return [=](Session& session) {
    ThermoStyle chosen = style;
    chosen.columns = without_ranges(session, style.columns);
    session.workspace.simulation.set_on_loss(chosen.on_loss);
    if (std::exchange(session.workspace.thermo, chosen).is_modified) {
      session.log.warn("`thermo_style` discards the settings of an earlier `thermo_modify`; repeat them after it");
    }
  };
}

template <auto Member, class Value>
Action setting(Value value) {
  return [=](Session& session) { session.workspace.thermo.*Member = value; };
}

OnLoss parse_response(Arguments& arguments) {
  return static_cast<OnLoss>(arguments.index_among("response", {"error", "warn", "ignore"}));
}

Action parse_lost(Arguments& arguments) {
  return [response = parse_response(arguments)](Session& session) {
    session.workspace.thermo.on_loss = response;
    session.workspace.simulation.set_on_loss(response);
  };
}

/// A bond goes only with one of its atoms, and `lost` answers for those.
Action parse_lost_bond(Arguments& arguments) {
  parse_response(arguments);
  return [](Session& /*session*/) {};
}

Action parse_temp(Arguments& arguments) {
  return [id = arguments.name("the compute")](Session& session) {
    Workspace& workspace = session.workspace;
    if (!workspace.compute(id).thermometer(session)) {
      throw Mistake(fmt::format("compute `{}` does not measure a temperature", id));
    }
    workspace.compute(workspace.thermo.pressure).use_temperature(id);
    workspace.thermo.temperature = id;
  };
}

Action parse_press(Arguments& arguments) {
  return [id = arguments.name("the compute")](Session& session) {
    if (session.workspace.compute(id).identity().style != "pressure") {
      throw Mistake(fmt::format("compute `{}` does not measure a pressure", id));
    }
    session.workspace.thermo.pressure = id;
  };
}

/// By its keyword or its number, which counts from the end if it is negative.
ThermoColumn& find_column(std::vector<ThermoColumn>& columns, const std::string& which) {
  const std::int64_t number = io::parse_integer(which).value_or(0);
  const std::int64_t count = std::ssize(columns);
  if (number != 0 && number >= -count && number <= count) return columns[number > 0 ? number - 1 : count + number];
  const auto found = std::ranges::find(columns, which, &ThermoColumn::word);
  if (found == columns.end()) throw Error(fmt::format("the thermo style has no column `{}`", io::excerpt(which)));
  return *found;
}

Action parse_colname(Arguments& arguments) {
  if (arguments.accept("default")) {
    return [](Session& session) {
      for (ThermoColumn& column : session.workspace.thermo.columns) column.own_heading.clear();
    };
  }
  const std::string which = arguments.word("the column");
  if (which == "auto") throw SyntaxError("`colname auto` is not supported; name each column");
  return [which, title = arguments.word("the column's name")](Session& session) {
    find_column(session.workspace.thermo.columns, which).own_heading = title == "default" ? "" : title;
  };
}

Action parse_warn(Arguments& arguments) {
  if (arguments.accept("reset")) return [](Session& session) { session.log.reset_warning_count(); };
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  if (arguments.accept("ignore")) {
    most = 0;
  } else if (!arguments.accept("default") && !arguments.accept("always")) {
    if (const int count = arguments.count("the most warnings", 0); count > 0) most = count;
  }
  return [=](Session& session) { session.log.limit_warnings(most); };
}

Action parse_formats(Arguments& arguments) {
  return [change = parse_format(arguments)](Session& session) { change(session.workspace.thermo.formats); };
}

Action parse_line(Arguments& arguments) {
  return [line = arguments.one_of("line style", {"one", "multi", "yaml"})](Session& session) {
    session.workspace.thermo.multi_line = line == "multi";
    session.workspace.thermo.is_yaml = line == "yaml";
  };
}

constexpr Command kSettings[] = {
    {"norm", "", [](Arguments& arguments) { return setting<&ThermoStyle::normalise>(arguments.yes_or_no("norm")); }},
    {"flush", "", [](Arguments& arguments) { return setting<&ThermoStyle::flush>(arguments.yes_or_no("flush")); }},
    {"line", "", parse_line},
    {"format", "", parse_formats},
    {"colname", "", parse_colname},
    {"lost", "", parse_lost},
    {"lost/bond", "", parse_lost_bond},
    {"warn", "", parse_warn},
    {"temp", "", parse_temp},
    {"press", "", parse_press},
    {"every", "", parse_thermo},
};

Action parse_thermo_modify(Arguments& arguments) {
  std::vector<Action> changes;
  do {
    changes.push_back(
        kSettings[arguments.index_among("keyword here", names_in(std::span(kSettings)))].parse(arguments));
  } while (!arguments.empty());
  return [=](Session& session) {
    for (const Action& change : changes) change(session);
    session.workspace.thermo.is_modified = true;
  };
}

constexpr Command kThermoCommands[] = {
    {"thermo", "N|v_NAME", parse_thermo},
    {"thermo_style", "one | multi | yaml | custom KEYWORD...", parse_thermo_style},
    {"thermo_modify",
     "[norm|flush yes|no] [line one|multi|yaml] [format line|int|float|COLUMN FORMAT] [format none] "
     "[colname COLUMN NAME] [colname default] [lost|lost/bond error|warn|ignore] "
     "[warn ignore|reset|default|always|N] [temp|press COMPUTE] [every N|v_NAME]",
     parse_thermo_modify},
};

}  // namespace

std::vector<Command> thermo_commands() { return joined(kThermoCommands); }

}  // namespace lockstep::script
