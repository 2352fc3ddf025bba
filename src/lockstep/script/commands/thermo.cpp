#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/commands/output_arguments.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

Action parse_thermo(Arguments& arguments) {
  return
      [every = arguments.steps("the interval")](Session& session) { session.workspace.thermo_schedule.every = every; };
}

Action parse_thermo_style(Arguments& arguments) {
  const std::string_view name = arguments.one_of("thermo style", {"one", "multi", "custom"});
  ThermoStyle style;
  if (name == "custom") {
    do {
      style.columns.emplace_back(arguments.word("a keyword"));
    } while (!arguments.empty());
  } else {
    style = name == "one" ? ThermoStyle::one() : ThermoStyle::multi();
  }
  return [=](Session& session) {
    if (std::exchange(session.workspace.thermo, style).is_modified) {
      session.log.warn("`thermo_style` discards the settings of an earlier `thermo_modify`; repeat them after it");
    }
  };
}

Action parse_thermo_modify(Arguments& arguments) {
  Changes<ThermoStyle> changes;
  do {
    const std::string_view keyword = arguments.keyword({"norm", "flush", "line", "format", "lost", "lost/bond"});
    if (keyword == "format") {
      changes.emplace_back([change = parse_format(arguments)](ThermoStyle& style) { change(style.formats); });
    } else if (keyword.starts_with("lost")) {
      // A periodic box loses neither atoms nor bonds.
      arguments.one_of("response", {"error", "warn", "ignore"});
    } else if (keyword == "line") {
      const bool multi_line = arguments.one_of("line style", {"one", "multi"}) == "multi";
      changes.emplace_back([=](ThermoStyle& style) { style.multi_line = multi_line; });
    } else {
      const auto flag = keyword == "norm" ? &ThermoStyle::normalise : &ThermoStyle::flush;
      changes.emplace_back([flag, value = arguments.yes_or_no(keyword)](ThermoStyle& style) { style.*flag = value; });
    }
  } while (!arguments.empty());
  return [=](Session& session) {
    for (const auto& change : changes) change(session.workspace.thermo);
    session.workspace.thermo.is_modified |= !changes.empty();
  };
}

constexpr Command kCommands[] = {
    {"thermo", "N", parse_thermo},
    {"thermo_style", "one | multi | custom KEYWORD...", parse_thermo_style},
    {"thermo_modify",
     "[norm|flush yes|no] [line one|multi] [format line|int|float|COLUMN FORMAT] [format none] "
     "[lost|lost/bond error|warn|ignore]",
     parse_thermo_modify},
};

}  // namespace

std::vector<Command> thermo_commands() { return joined(kCommands); }

}  // namespace lockstep::script
