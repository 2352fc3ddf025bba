// As in LAMMPS, what fails in a `shell` command gives a warning, and the script goes on.
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <system_error>

#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/checkpoint/program_receipt.hpp"
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

namespace fs = std::filesystem;
using ShellWords = std::vector<std::string>;

void warn_of(Session& session, std::string_view command, std::string_view path, const std::error_code& error) {
  if (error) session.log.warn(fmt::format("`shell {} {}` failed: {}", command, io::excerpt(path), error.message()));
}

ShellWords one_or_more(Arguments& arguments, std::string_view what) {
  ShellWords words{arguments.word(what)};
  while (!arguments.empty()) words.push_back(arguments.word(what));
  return words;
}

Action parse_cd(Arguments& arguments) {
  return [path = arguments.word("the folder")](Session& session) {
    warn_of(session, "cd", path, session.files.change_directory(path));
  };
}

Action parse_mkdir(Arguments& arguments) {
  arguments.accept("-p");
  return [paths = one_or_more(arguments, "a folder")](Session& session) {
    for (const std::string& path : paths) warn_of(session, "mkdir", path, session.files.make_directory(path));
  };
}

Action parse_rmdir(Arguments& arguments) {
  return [paths = one_or_more(arguments, "a folder")](Session& session) {
    for (const std::string& path : paths) {
      warn_of(session, "rmdir", path, session.files.remove_directory(path));
    }
  };
}

Action parse_rm(Arguments& arguments) {
  const bool is_quiet = arguments.accept("-f");
  if (arguments.peek().starts_with('-')) {
    throw SyntaxError(fmt::format("`{}` is not supported: `shell rm` removes only the files that it names",
                                  io::excerpt(arguments.peek())));
  }
  return [=, paths = one_or_more(arguments, "a file")](Session& session) {
    for (const std::string& path : paths) {
      const std::error_code error = session.files.remove(path);
      if (!is_quiet) warn_of(session, "rm", path, error);
    }
  };
}

Action parse_mv(Arguments& arguments) {
  const std::string from = arguments.word("the old name");
  return [from, to = arguments.word("the new name")](Session& session) {
    std::error_code error;
    const bool is_folder = fs::is_directory(session.files.for_reading(to), error);
    const std::string target = is_folder ? (to / fs::path(from).filename()).string() : to;
    warn_of(session, "mv", from, session.files.rename(from, target));
  };
}

Action parse_putenv(Arguments& arguments) {
  const ShellWords settings = one_or_more(arguments, "NAME=VALUE");
  for (const std::string& setting : settings) {
    if (setting.empty() || setting[0] == '=') throw SyntaxError("`shell putenv` takes NAME=VALUE");
  }
  return [=](Session& session) {
    for (const std::string& setting : settings) {
      const std::string name = setting.substr(0, setting.find('='));
      session.environment[name] = setting.substr(std::min(name.size() + 1, setting.size()));
    }
  };
}

/// Gives the exit status. The child changes its own directory and environment, since those of this process are shared
/// by a sweep's runs.
int start_and_wait(Session& session, const std::string& line, ProgramReceipt* receipt) {
  ShellWords words = receipt != nullptr ? receipt->begin() : ShellWords{};
  words.insert(words.end(), {"/usr/bin/env", "--"});
  for (const auto& [name, value] : session.environment) words.push_back(fmt::format("{}={}", name, value));
  words.insert(words.end(),
               {"/bin/sh", "-c", "cd -- \"$1\" || exit; shift; " + line, "sh", session.files.for_programs()});
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  session.log.flush();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (receipt != nullptr)
    posix_spawn_file_actions_adddup2(&actions, receipt->descriptor(), ProgramReceipt::kShellDescriptor);
  pid_t child = 0;
  const int error = posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  warn_of(session, "", line, {error, std::generic_category()});
  int status = 0;
  while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : kStatusOfSignals + WTERMSIG(status);
}

void warn_of_status(Session& session, const std::string& line, int status) {
  if (status != 0) session.log.warn(fmt::format("`shell {}` ended with status {}", io::excerpt(line), status));
}

/// What a program does cannot be taken back, so no resumed run may go back past it, or repeat it once it has ended.
void run_between_checkpoints(Session& session, const std::string& line) {
  Checkpointer& checkpointer = *session.checkpointer;
  const auto stop_if_signalled = [&] { checkpointer.stop_if_signalled(session); };
  checkpointer.save_now(session, CoursePoint::Phase::before_command);
  ProgramReceipt receipt(checkpointer.settings().checkpoints.path, checkpointer.commands(), stop_if_signalled);
  std::optional<int> status = receipt.status();
  if (!status) {
    if (receipt.was_begun())
      session.log.write(fmt::format("WARNING: `shell {}` was cut short, and starts again\n", io::excerpt(line)));
    status = start_and_wait(session, line, &receipt);
    // A queue signals every process of a job.
    if (*status > kStatusOfSignals) stop_if_signalled();
  }
  warn_of_status(session, line, *status);
  checkpointer.save_now(session, CoursePoint::Phase::after_command);
}

void run_program(Session& session, const std::string& line) {
  if (session.checkpointer != nullptr && !session.checkpointer->settings().checkpoints.path.empty())
    return run_between_checkpoints(session, line);
  warn_of_status(session, line, start_and_wait(session, line, nullptr));
}

constexpr Command kBuiltIn[] = {{"cd", "", parse_cd}, {"mkdir", "", parse_mkdir}, {"rmdir", "", parse_rmdir},
                                {"rm", "", parse_rm}, {"mv", "", parse_mv},       {"putenv", "", parse_putenv}};

Action parse_shell(Arguments& arguments) {
  const std::string program = arguments.word("the command");
  if (!starts_program(program)) return std::ranges::find(kBuiltIn, program, &Command::name)->parse(arguments);
  std::string line = program;
  for (const std::string& word : arguments.rest()) line += ' ' + word;
  return [=](Session& session) {
    if (!session.allows_programs) throw Error(refusal_of_program(program));
    if (!session.files.drops_changes()) run_program(session, line);
  };
}

}  // namespace

bool starts_program(std::string_view word) { return std::ranges::count(kBuiltIn, word, &Command::name) == 0; }

std::string refusal_of_program(std::string_view word) {
  return fmt::format("`shell {}` starts another program; if you trust the script, run it with --allow-shell",
                     io::excerpt(word));
}

std::vector<Command> shell_commands() {
  return {{"shell",
           "cd FOLDER | mkdir FOLDER... | rmdir FOLDER... | rm [-f] FILE... | mv OLD NEW | putenv NAME=VALUE... | "
           "PROGRAM ARGUMENT...",
           parse_shell}};
}

}  // namespace lockstep::script
