#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "lockstep/cli/checkpoints.hpp"
#include "lockstep/cli/convert.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/sweep/sweep.hpp"

namespace lockstep::cli {

struct Invocation {
  enum class Task : std::uint8_t {
    run_script,
    run_sweep,
    check_script,
    resume,
    verify,
    replay,
    convert,
    diff,
    show_info,
    list_commands,
    show_text
  };

  Task task = Task::run_script;
  std::string input;  ///< empty for standard input
  script::Settings settings;
  sweep::Request sweep;
  CheckpointRequest checkpoint;
  ConvertRequest convert;
  std::array<std::string, 2> compared;
  std::string text;  ///< the help or the version
};

/// The arguments after the program's name. Throws Error if they make no sense.
Invocation parse_command_line(std::span<const std::string> arguments);

}  // namespace lockstep::cli
