#pragma once

#include <vector>

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

// Parts of file_commands().
std::vector<Command> dump_reading_commands();
std::vector<Command> restart_commands();

}  // namespace lockstep::script
