#pragma once

#include "lockstep/cli/command_line.hpp"

namespace lockstep::cli {

/// `lockstep check`. Returns the exit status.
int list_problems(const Invocation& invocation);

}  // namespace lockstep::cli
