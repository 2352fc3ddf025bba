#include <fmt/core.h>

#include <utility>

#include "lockstep/io/paths.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/files/commands.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

std::string parse_restart_path(Arguments& arguments) {
  std::string path = arguments.word("the file");
  if (path.find('%') != std::string::npos) throw SyntaxError("a file for each rank, with `%`, is not supported");
  if (path == "fileper" || path == "nfile") {
    throw SyntaxError(fmt::format("`{}` is not supported: there is one file for all ranks", path));
  }
  return path;
}

Action parse_restart(Arguments& arguments) {
  const auto switch_off = [](Session& session) { session.workspace.outputs.restarts.clear(); };
  if (arguments.accept("0")) return switch_off;
  const bool may_be_zero = arguments.peek().find(kSomeNumber) != std::string_view::npos;
  const Schedule schedule = Schedule::parse_steps(arguments);
  if (may_be_zero && arguments.empty()) return switch_off;
  std::vector<std::string> paths{parse_restart_path(arguments)};
  if (!arguments.empty()) paths.push_back(parse_restart_path(arguments));
  if (paths.size() == 1 && !io::has_step_in_name(paths[0])) paths[0] += ".*";
  return [=](Session& session) {
    session.workspace.outputs.restarts.insert_or_assign(paths.size(), RestartSeries(schedule, paths));
  };
}

Action parse_write_restart(Arguments& arguments) {
  const std::string path = parse_restart_path(arguments);
  arguments.accept("noinit");
  return [=](Session& session) {
    session.workspace.require_box();
    io::require_writable_folder(session.files, path);
    io::write_sections(session.files.for_replacing(io::path_for_step(path, session.workspace.simulation.step())),
                       restart_sections(session));
  };
}

void read_restart(Session& session, const std::string& name) {
  session.workspace.require_no_box();
  session.log.write("Reading restart file ...\n");
  const std::string path =
      io::has_step_in_name(name) ? io::latest_path(session.files, name) : session.files.for_reading(name);
  const io::Sections sections = io::read_sections(path, session.workspace.simulation.depot());
  try {
    restore_from(session, sections, /*with_exclusions=*/false);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use `{}`: {}", path, error.what()));
  }
  session.log.write(fmt::format("  step {} from {}\n", session.workspace.simulation.step(), path));
  log_contents(session);
}

Action parse_read_restart(Arguments& arguments) {
  const std::string path = parse_restart_path(arguments);
  // Positions are stored as the next step needs them, so there is nothing to remap.
  if (!arguments.empty()) arguments.keyword({"remap", "noremap"});
  return [=](Session& session) { read_restart(session, path); };
}

constexpr Command kRestartCommands[] = {
    {"restart", "0 | N|v_NAME FILE [SECOND_FILE]", parse_restart},
    {"write_restart", "FILE [noinit]", parse_write_restart},
    {"read_restart", "FILE [remap|noremap]", parse_read_restart},
};

}  // namespace

std::vector<Command> restart_commands() { return joined(kRestartCommands); }

}  // namespace lockstep::script
