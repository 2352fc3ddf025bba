#include <unistd.h>

#include <cstdio>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/cli/check.hpp"
#include "lockstep/cli/command_line.hpp"
#include "lockstep/cli/diff.hpp"
#include "lockstep/cli/info.hpp"
#include "lockstep/cli/python_launcher.hpp"
#include "lockstep/cli/render.hpp"
#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/network/network.hpp"
#include "lockstep/parallel/leader.hpp"
#include "lockstep/script/checkpoint/signals.hpp"
#include "lockstep/script/checkpoint/store.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::cli {
namespace {

int print(std::string_view text) {
  io::OutputFile out = io::OutputFile::standard_output();
  out.write(text);
  out.close();
  return 0;
}

/// Opening the log empties it, so the script must be there first, and must be another file.
void check_input(const Invocation& invocation) {
  for (const std::string& output :
       {invocation.settings.log_path, invocation.settings.screen_path, invocation.settings.thermo_csv_path}) {
    std::error_code missing;
    if (std::filesystem::equivalent(invocation.input, output, missing)) {
      throw Error("`" + output + "` is both the script and its output; name another file with -log or -screen");
    }
  }
  if (access(invocation.input.c_str(), R_OK) != 0) const io::LineReader explains_why(invocation.input);
}

/// The exit status, if `--resume` finds a checkpoint to go on from.
std::optional<int> resume_if_asked(const script::Settings& settings) {
  const script::CheckpointSettings& checkpoints = settings.checkpoints;
  if (checkpoints.path.empty()) return std::nullopt;
  script::stop_on_signals();
  if (!checkpoints.resumes || !script::has_checkpoint(checkpoints.path)) return std::nullopt;
  CheckpointRequest request;
  request.path = checkpoints.path;
  return resume(request, settings);
}

int run_script(const Invocation& invocation) {
  if (const std::optional<int> status = resume_if_asked(invocation.settings)) return *status;
  if (!invocation.input.empty()) {
    check_input(invocation);
  } else if (isatty(STDIN_FILENO) != 0) {
    std::fputs("Type a script and end it with Ctrl-D, or see `lockstep --help`.\n", stderr);
  }
  script::Interpreter interpreter(invocation.settings);
  invocation.input.empty() ? interpreter.run_standard_input() : interpreter.run_file(invocation.input);
  return exit_status_of(interpreter);
}

int run_sweep(const Invocation& invocation) {
  if (const std::optional<int> status = resume_if_asked(invocation.settings)) return *status;
  if (invocation.input.empty()) throw Error("a sweep needs a script; name it with `-in FILE`");
  io::OutputFile screen = io::OutputFile::standard_output();
  return exit_status_of(sweep::run_sweep(invocation.input, invocation.settings, invocation.sweep, screen), screen);
}

int run(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments[0] == "network") return network::main(argc - 1, argv + 1);
  if (!arguments.empty() && arguments[0] == "plot") {
    parallel::dismiss_ranks();
    exec_python_module("lockstep.plot", {arguments.begin() + 1, arguments.end()});
  }
  if (!arguments.empty() && arguments[0] == "render") return print(render(std::span(arguments).subspan(1)));

  const Invocation invocation = parse_command_line(arguments);
  switch (invocation.task) {
    case Invocation::Task::show_info:
      return print(describe_machine());
    case Invocation::Task::list_commands:
      return print(script::command_reference());
    case Invocation::Task::show_text:
      return print(invocation.text);
    case Invocation::Task::run_sweep:
      return run_sweep(invocation);
    case Invocation::Task::resume:
      return resume(invocation.checkpoint, invocation.settings);
    case Invocation::Task::diff:
      return diff(invocation.compared[0], invocation.compared[1]);
    case Invocation::Task::verify:
      return verify(invocation.checkpoint, invocation.settings);
    case Invocation::Task::replay:
      return replay(invocation.checkpoint, invocation.settings);
    case Invocation::Task::check_script:
      return list_problems(invocation);
    case Invocation::Task::convert:
      return convert(invocation.convert);
    case Invocation::Task::run_script:
      break;
  }
  return run_script(invocation);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) {
  int status = 1;
  try {
    status = lockstep::parallel::join_ranks() ? lockstep::cli::run(argc, argv) : 0;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "ERROR: %s\n", lockstep::cause_of(error));
  }
  lockstep::parallel::dismiss_ranks();
  return status;
}
