#include "lockstep/script/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/physics/style_info.hpp"
#include "lockstep/script/formula.hpp"
#include "lockstep/script/quantities.hpp"

namespace lockstep::script {
namespace {

struct Topic {
  std::string_view title;
  std::vector<Command> commands;
};

const std::vector<Topic>& topics() {
  static const std::vector<Topic> all{
      {"Language", language_commands()},
      {"Box", box_commands()},
      {"Atoms and bonds", joined(atom_commands(), molecule_commands())},
      {"Velocities", velocity_commands()},
      {"Force field", force_field_commands()},
      {"Fixes", fix_commands()},
      {"Computes", compute_commands()},
      {"Thermo output", thermo_commands()},
      {"Files", file_commands()},
      {"Running", joined(run_commands(), minimize_commands())},
      {"Hints, which cannot change a result", hint_commands()},
  };
  return all;
}

const Command& find_command(std::string_view name) {
  for (const Topic& topic : topics()) {
    const auto found = std::ranges::find(topic.commands, name, &Command::name);
    if (found != topic.commands.end()) return *found;
  }
  throw SyntaxError(unsupported("command", name, command_names()));
}

std::string usage_of(std::string_view name, std::string_view syntax) {
  return fmt::format("{}{}{}", name, syntax.empty() ? "" : " ", syntax);
}

template <class Table>
std::string syntax_section(std::string_view title, const Table& table) {
  std::string text = fmt::format("### {}\n\n", title);
  for (const auto& entry : table) text += fmt::format("- `{}`\n", usage_of(entry.name, entry.syntax));
  return text + '\n';
}

std::string style_section(std::string_view title, std::span<const StyleInfo> styles) {
  std::string text = fmt::format("### {}\n\n", title);
  for (const StyleInfo& style : styles) {
    text += fmt::format("- `{}`:", style.name);
    for (const Coefficient& coefficient : style.coefficients) text += fmt::format(" {}", coefficient.name);
    text += style.coefficients.empty() ? " none\n" : "\n";
  }
  return text + '\n';
}

std::string name_section(std::string_view title, const Names& names) {
  constexpr std::size_t kWidth = 120;
  std::string text = fmt::format("### {}\n", title);
  std::size_t column = kWidth;
  for (const std::string_view name : names) {
    const std::size_t width = name.size() + 3;
    if (column + width > kWidth) column = 0;
    text += fmt::format("{}`{}`", column == 0 ? '\n' : ' ', name);
    column += width;
  }
  return text + "\n\n";
}

}  // namespace

Names command_names() {
  Names names;
  for (const Topic& topic : topics()) {
    for (const Command& command : topic.commands) names.push_back(command.name);
  }
  return names;
}

bool is_command(std::string_view name) {
  return std::ranges::any_of(
      topics(), [&](const Topic& topic) { return std::ranges::count(topic.commands, name, &Command::name) > 0; });
}

Action parse_command(std::span<const std::string> words) {
  if (words[0].find_first_of({kSomeNumber, kSomeText}) != std::string::npos) throw NotKnownYet();
  const Command& command = find_command(words[0]);
  Arguments arguments(words.subspan(1), usage_of(command.name, command.syntax));
  Action action = command.parse(arguments);
  arguments.finish();
  return action;
}

std::span<const FixSyntax> fix_styles() {
  static const auto all = joined(motion_fix_styles(), box_fix_styles(), force_fix_styles(), transport_fix_styles(),
                                 reaction_fix_styles(), averaging_fix_styles(), control_fix_styles());
  return all;
}

std::string command_reference() {
  std::string text;
  for (const Topic& topic : topics()) text += syntax_section(topic.title, topic.commands);
  text += syntax_section("Fix styles", fix_styles());
  text += syntax_section("Compute styles", compute_styles());
  text += style_section("Pair styles and their coefficients", pair_styles());
  text += style_section("Bond styles and their coefficients", bond_styles());
  text += style_section("Angle styles and their coefficients", angle_styles());
  text += style_section("Dihedral styles and their coefficients", dihedral_styles());
  text += style_section("Improper styles and their coefficients", improper_styles());
  text += name_section("Thermo keywords", names_in(quantities()));
  text += name_section("Properties of atoms", names_in(io::atom_columns()));
  text += name_section("Functions", Formula::function_names());
  text.pop_back();
  return text;
}

}  // namespace lockstep::script
