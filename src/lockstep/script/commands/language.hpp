#pragma once

// What the files of the language's commands share.

#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<Command> variable_commands();
std::vector<Command> shell_commands();

/// Whether the word after `shell` is none of those that it has built in.
bool starts_program(std::string_view word);
std::string refusal_of_program(std::string_view word);

/// The rest of a `balance` or `fix balance`.
void skip_balance_settings(Arguments& arguments);

}  // namespace lockstep::script
