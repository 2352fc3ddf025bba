// Control flow, and commands about the log.
#include <fmt/core.h>

#include <utility>

#include "lockstep/script/branches.hpp"
#include "lockstep/script/checkpoint/script_texts.hpp"
#include "lockstep/script/commands/language.hpp"
#include "lockstep/script/condition.hpp"
#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

std::vector<Branch> parse_branches(Arguments& arguments) {
  std::vector<Branch> branches{{arguments.word("the condition"), {}}};
  if (arguments.word("`then`") != "then") {
    throw SyntaxError("`then` must follow the condition; put a condition with spaces in quotes");
  }
  while (true) {
    Branch& branch = branches.back();
    while (!arguments.empty() && arguments.peek() != "elif" && arguments.peek() != "else") {
      branch.commands.push_back(arguments.word("a command"));
    }
    if (branch.commands.empty()) throw SyntaxError("each of `then`, `elif` and `else` needs a command, in quotes");
    if (arguments.empty()) return branches;
    if (!branch.condition) throw SyntaxError("`else` must be the last branch");
    const bool is_else = arguments.keyword({"elif", "else"}) == "else";
    branches.push_back({is_else ? std::nullopt : std::optional(arguments.word("the condition")), {}});
  }
}

namespace {

using Mode = io::OutputFile::Mode;

Action parse_if(Arguments& arguments) {
  return [branches = parse_branches(arguments)](Session& session) {
    for (const Branch& branch : branches) {
      if (branch.condition && !evaluate_condition(session.expand(*branch.condition))) continue;
      return session.flow.enter_branch(branch.commands);
    }
  };
}

Action parse_jump(Arguments& arguments) {
  const std::string path = arguments.word("the file");
  const auto label = arguments.empty() ? std::nullopt : std::optional(arguments.word("the label"));
  return [=](Session& session) {
    if (path == "SELF") return session.flow.jump(nullptr, label);
    session.flow.jump([&] { return read_named_script(session, path); }, label);
  };
}

Action parse_label(Arguments& arguments) {
  arguments.word("the label");
  return [](Session&) {};
}

Action parse_include(Arguments& arguments) {
  return
      [path = arguments.word("the file")](Session& session) { session.flow.enter(read_named_script(session, path)); };
}

Action parse_print(Arguments& arguments) {
  const std::string text = arguments.word("the text");
  std::string path;
  Mode mode = Mode::replace;
  bool to_log = true;
  while (!arguments.empty()) {
    const std::string_view keyword =
        arguments.one_of("keyword (text with spaces goes in quotes)", {"file", "append", "screen", "universe"});
    if (keyword == "screen") {
      to_log = arguments.yes_or_no(keyword);
    } else if (keyword == "universe") {
      arguments.yes_or_no(keyword);
    } else {
      path = arguments.word("the file");
      mode = keyword == "append" ? Mode::append : Mode::replace;
    }
  }
  return [=](Session& session) {
    const std::string line = session.expand(text) + '\n';
    if (to_log) session.log.write(line);
    if (path.empty()) return;
    io::OutputFile file = session.files.open(path, mode);
    file.write(line);
    file.close();
  };
}

Action parse_log(Arguments& arguments) {
  const std::string path = arguments.word("the file");
  const Mode mode = arguments.accept("append") ? Mode::append : Mode::replace;
  return [=](Session& session) {
    // The new file may be the old one, which must be complete before it is opened again.
    session.log.set_file(std::nullopt);
    if (path != "none") session.log.set_file(session.files.open(path, mode));
  };
}

Action parse_echo(Arguments& arguments) {
  const auto echo = static_cast<Echo>(arguments.index_among("echo style", {kEchoNames.begin(), kEchoNames.end()}));
  return [=](Session& session) { session.echo = echo; };
}

Action parse_clear(Arguments& /*arguments*/) {
  return [](Session& session) {
    session.workspace.outputs.close();
    session.variables.remove_atom_files();
    session.workspace = Workspace(session.workspace.simulation.options());
  };
}

/// The same short account for every category.
Action parse_info(Arguments& arguments) {
  bool to_log = false;
  while (!arguments.empty()) {
    if (arguments.word("a category") == "out")
      to_log = arguments.one_of("place for `info`", {"screen", "log"}) == "log";
  }
  return [=](Session& session) {
    const Workspace& workspace = session.workspace;
    std::string text = fmt::format("Info: {} atoms in {} units at step {}\n", workspace.definition().atoms.size(),
                                   workspace.definition().units.name, workspace.simulation.step());
    for (const auto& compute : workspace.computes)
      text += fmt::format("  compute {} ({})\n", compute->id(), compute->identity().style);
    for (const auto& fix : workspace.fixes) text += fmt::format("  fix {} ({})\n", fix->id(), fix->identity().style);
    for (const auto& [name, variable] : session.variables.table()) text += fmt::format("  variable {}\n", name);
    to_log ? session.log.write_to_file(text) : session.log.write_to_screen(text);
  };
}

Action parse_quit(Arguments& arguments) {
  const int status = arguments.empty() ? 0 : static_cast<int>(arguments.integer("the exit status", 0, 255));
  return [=](Session& session) { session.quit_status = status; };
}

constexpr Command kLanguageCommands[] = {
    {"if", "CONDITION then COMMAND... [elif CONDITION COMMAND...]... [else COMMAND...]", parse_if},
    {"jump", "FILE|SELF [LABEL]", parse_jump},
    {"label", "LABEL", parse_label},
    {"include", "FILE", parse_include},
    {"print", "TEXT [file FILE] [append FILE] [screen yes|no] [universe yes|no]", parse_print},
    {"log", "FILE|none [append]", parse_log},
    {"echo", "none|screen|log|both", parse_echo},
    {"clear", "", parse_clear},
    {"info", "CATEGORY... [out screen|log]", parse_info},
    {"quit", "[STATUS]", parse_quit},
};

}  // namespace

std::vector<Command> language_commands() { return joined(variable_commands(), kLanguageCommands, shell_commands()); }

}  // namespace lockstep::script
