#include "lockstep/script/check/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "lockstep/script/check/script_walk.hpp"
#include "lockstep/script/check/syntax_check.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

/// If not, running the script shows its faults as soon as a rehearsal would.
bool may_fail_late(const Source& source) {
  const auto names_any = [&](const Names& commands) {
    return std::ranges::any_of(source.statements, [&](const Statement& statement) {
      return std::ranges::any_of(commands, [&](auto name) { return statement.text.find(name) != std::string::npos; });
    });
  };
  return names_any({"include", "jump"}) || (source.statements.size() > 1 && names_any({"run", "minimize"}));
}

/// Both passes see a fault of syntax. Only the rehearsal can tell that a line behind a condition is reached.
void add_rehearsed(std::vector<Problem>& problems, std::vector<Problem> rehearsed) {
  using Line = std::pair<std::string, std::size_t>;
  std::map<Line, std::size_t> parsed;
  for (std::size_t index = 0; index < problems.size(); ++index)
    parsed.try_emplace({problems[index].file, problems[index].line}, index);
  for (Problem& problem : rehearsed) {
    const auto same = parsed.find({problem.file, problem.line});
    if (same == parsed.end()) {
      problems.push_back(std::move(problem));
    } else if (problem.is_certain && !problems[same->second].is_certain) {
      problems[same->second] = std::move(problem);
    }
  }
}

}  // namespace

std::vector<Problem> check_script(const Source& source, const Session& session, Thoroughness thoroughness) {
  std::vector<Problem> problems = check_syntax(source, session.variables, session.allows_programs);
  if (thoroughness == Thoroughness::full || may_fail_late(source))
    add_rehearsed(problems, rehearse(source, session, thoroughness));
  std::ranges::stable_sort(problems, {}, [&](const Problem& problem) {
    return std::tuple(problem.file != source.name, std::string_view(problem.file), problem.line);
  });
  return problems;
}

std::vector<Problem> check_script(const Source& source, const Settings& settings, Thoroughness thoroughness) {
  Options options;
  options.precision = settings.options.precision;
  Session session(options);
  for (const auto& [name, values] : settings.variables) session.variables.define(name, Variable::listing(values));
  session.files = settings.files;
  session.allows_programs = settings.allows_programs;
  return check_script(source, session, thoroughness);
}

std::string list_faults(const std::vector<Problem>& problems) {
  constexpr int kMostShown = 20;
  std::string faults;
  int count = 0;
  for (const Problem& problem : problems) {
    if (problem.is_certain && ++count <= kMostShown) faults += (faults.empty() ? "" : "\n") + problem.message;
  }
  if (count > kMostShown) faults += fmt::format("\nand {} more, which `lockstep check` lists", count - kMostShown);
  return faults;
}

std::string warning_of(const Problem& problem) { return "this fails if it is reached: " + problem.message; }

}  // namespace lockstep::script
