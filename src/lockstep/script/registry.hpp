#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "lockstep/engine/fix.hpp"
#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

struct Session;

/// What a command does, once its words are understood.
using Action = std::function<void(Session&)>;

/// `parse` sees only the words, never the session. That is what lets a whole script be checked before it runs.
struct Command {
  std::string_view name;
  std::string_view syntax;  ///< of the arguments, for messages and the reference
  Action (*parse)(Arguments&) = nullptr;
};

struct FixSyntax {
  std::string_view name;
  std::string_view syntax;
  FixStyle (*parse)(Arguments&) = nullptr;
};

// One table for each file in commands/.
std::span<const Command> language_commands();
std::span<const Command> box_commands();
std::span<const Command> atom_commands();
std::span<const Command> velocity_commands();
std::span<const Command> force_field_commands();
std::span<const Command> fix_commands();
std::span<const Command> output_commands();
std::span<const Command> run_commands();
std::span<const Command> hint_commands();
std::span<const FixSyntax> fix_styles();

/// The first word names the command. Throws Error unless every other word is understood.
Action parse_command(std::span<const std::string> words);

/// Every command, style, keyword and function, as Markdown.
std::string command_reference();

}  // namespace lockstep::script
