#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "lockstep/script/interpreter.hpp"

namespace lockstep::cli {

struct Invocation {
  enum class Task : std::uint8_t { run_script, show_info, list_commands, show_text };

  Task task = Task::run_script;
  std::string input;  ///< empty for standard input
  script::Settings settings;
  std::string text;  ///< the help or the version
};

/// The arguments after the program's name. Throws Error if they make no sense.
Invocation parse_command_line(std::span<const std::string> arguments);

}  // namespace lockstep::cli
