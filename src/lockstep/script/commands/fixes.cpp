#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// The words that are left, with each number in one spelling.
std::string spelling_of(Arguments arguments) {
  std::string text;
  while (!arguments.empty()) {
    const std::string word = arguments.word("an argument");
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    text += *end == '\0' ? fmt::format("{} ", number) : word + ' ';
  }
  return text;
}

void add_fix(Session& session, const Identity& identity, const FixMaker& make) {
  auto& fixes = session.workspace.fixes;
  const auto earlier = std::ranges::find(fixes, identity.id, &ScriptFix::id);
  if (earlier == fixes.end()) {
    fixes.push_back(make(session, identity));
    return;
  }
  if ((*earlier)->identity().style != identity.style) {
    throw Mistake(
        fmt::format("fix `{0}` exists with another style; choose another id, or put `unfix {0}` first", identity.id));
  }
  (*earlier)->make_way(session);
  try {
    *earlier = make(session, identity);
  } catch (...) {
    (*earlier)->remove(session);
    fixes.erase(earlier);
    throw;
  }
}

Action parse_fix(Arguments& arguments) {
  const std::string id = arguments.name("the fix's id");
  const std::string group = arguments.word("the group");
  const FixSyntax& syntax = fix_styles()[arguments.index_among("fix style", names_in(fix_styles()), true)];
  arguments.set_usage(fmt::format("fix ID GROUP {}{}{}", syntax.name, syntax.syntax.empty() ? "" : " ", syntax.syntax));
  const Arguments words = arguments;
  const FixMaker make = syntax.parse(arguments);
  return [=, style = std::string(syntax.name), spelling = spelling_of(words)](Session& session) {
    session.workspace.require_box();
    add_fix(session, {id, style, session.workspace.groups.find(group), spelling}, make);
  };
}

Action parse_unfix(Arguments& arguments) {
  return [id = arguments.name("the fix's id")](Session& session) {
    session.workspace.fix(id).remove(session);
    std::erase_if(session.workspace.fixes, [&](const auto& fix) { return fix->id() == id; });
  };
}

Action parse_fix_modify(Arguments& arguments) {
  const std::string id = arguments.name("the fix's id");
  std::vector<FixSetting> settings;
  do {
    const std::string keyword(arguments.keyword({"temp", "press", "energy", "virial", "dynamic/dof"}));
    settings.push_back({keyword, keyword == "temp" || keyword == "press" ? arguments.name("the compute")
                                 : arguments.yes_or_no(keyword)          ? "yes"
                                                                         : "no"});
  } while (!arguments.empty());
  return [=](Session& session) {
    ScriptFix& fix = session.workspace.fix(id);
    for (const FixSetting& setting : settings) {
      // Degrees of freedom always follow the number of atoms.
      if (setting.keyword == "dynamic/dof" || fix.modify(session, setting) || setting.value == "no") continue;
      throw Error(fmt::format("fix `{}` ({}) has no setting `{}`", id, fix.identity().style, setting.keyword));
    }
  };
}

constexpr Command kFixCommands[] = {
    {"fix", "ID GROUP STYLE ARGUMENT...", parse_fix},
    {"fix_modify", "ID [temp|press COMPUTE] [energy|virial|dynamic/dof yes|no]", parse_fix_modify},
    {"unfix", "ID", parse_unfix},
};

}  // namespace

std::vector<Command> fix_commands() { return joined(kFixCommands); }

}  // namespace lockstep::script
