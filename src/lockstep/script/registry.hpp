#pragma once

#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/arguments.hpp"
#include "lockstep/script/producer.hpp"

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

/// Several tables as one.
template <class Table, class... Tables>
auto joined(const Table& first, const Tables&... rest) {
  std::vector all(std::begin(first), std::end(first));
  (all.insert(all.end(), std::begin(rest), std::end(rest)), ...);
  return all;
}

// One table for each topic of the reference.
std::vector<Command> language_commands();
std::vector<Command> box_commands();
std::vector<Command> atom_commands();
std::vector<Command> velocity_commands();
std::vector<Command> force_field_commands();
std::vector<Command> link_commands();
std::vector<Command> fix_commands();
std::vector<Command> compute_commands();
std::vector<Command> thermo_commands();
std::vector<Command> data_file_commands();
std::vector<Command> file_commands();
std::vector<Command> run_commands();
std::vector<Command> minimize_commands();
std::vector<Command> hint_commands();
std::vector<Command> molecule_commands();

std::vector<FixSyntax> motion_fix_styles();
std::vector<FixSyntax> thermostat_fix_styles();
std::vector<FixSyntax> force_fix_styles();
std::vector<FixSyntax> adapt_fix_styles();
std::vector<FixSyntax> wall_fix_styles();
std::vector<FixSyntax> averaging_fix_styles();
std::vector<FixSyntax> control_fix_styles();
std::vector<FixSyntax> box_fix_styles();
std::vector<FixSyntax> transport_fix_styles();
std::vector<FixSyntax> reaction_fix_styles();
std::span<const FixSyntax> fix_styles();

std::vector<ComputeSyntax> profile_styles();
std::vector<ComputeSyntax> compute_styles();

Names command_names();
bool is_command(std::string_view name);

/// The first word names the command. Throws Error unless every other word is understood.
Action parse_command(std::span<const std::string> words);

/// Every command, style, keyword and function, as Markdown.
std::string command_reference();

}  // namespace lockstep::script
