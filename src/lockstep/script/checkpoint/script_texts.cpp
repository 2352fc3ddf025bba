#include "lockstep/script/checkpoint/script_texts.hpp"

#include <algorithm>
#include <optional>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/checkpoint/checkpointer.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// The words of a command, or none if they depend on a formula.
std::vector<std::string> foreseen_words(Session& session, std::string_view text) {
  const auto variable = [&](std::string_view name) {
    const Variable::Style style = session.variables.find(name).style;
    if (style == Variable::Style::format || style > Variable::Style::getenv) throw Error("it is a formula");
    return variable_text(session, name);
  };
  const auto formula = [](std::string_view /*formula*/, std::string_view /*format*/) -> std::string {
    throw Error("it is a formula");
  };
  try {
    return split_into_words(substitute(without_comment(text), {variable, formula}));
  } catch (const Error&) {
    return {};
  }
}

void add_named_scripts(Session& session, std::string_view text, int depth, std::vector<std::string>& paths) {
  constexpr int kKindsOfQuotes = 3;
  if (text.find("include") == std::string_view::npos && text.find("jump") == std::string_view::npos) return;
  const std::vector<std::string> words = foreseen_words(session, text);
  if (words.size() < 2) return;
  if (words[0] == "include" || (words[0] == "jump" && words[1] != "SELF"))
    paths.push_back(session.files.for_reading(words[1]));
  if ((words[0] != "if" && words[0] != "run") || depth == kKindsOfQuotes) return;
  for (const std::string& word : words) add_named_scripts(session, word, depth + 1, paths);
}

/// A pipe could be read only once.
std::optional<Source> script_on_disk(const std::string& path) {
  std::error_code missing;
  try {
    if (std::filesystem::is_regular_file(path, missing)) return read_source(io::LineReader(path));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the script reports it, if it gets that far
  }
  return std::nullopt;
}

}  // namespace

ScriptTexts::Stamp ScriptTexts::stamp_of(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
}

ScriptTexts::ByPath ScriptTexts::gather(Session& session) const {
  std::vector<std::string> paths;
  const auto scan = [&](const Source& source) {
    for (const Statement& statement : source.statements) add_named_scripts(session, statement.text, 0, paths);
  };
  for (const auto& source : session.flow.sources()) scan(*source);
  ByPath texts;
  while (!paths.empty()) {
    const std::string path = std::move(paths.back());
    paths.pop_back();
    if (texts.contains(path)) continue;
    const Source* const stored = stand_in_for(path);
    if (std::optional<Source> source = stored != nullptr ? *stored : script_on_disk(path))
      scan(texts[path] = std::move(*source));
  }
  return texts;
}

std::vector<std::string> ScriptTexts::stand_in(ByPath texts) {
  std::vector<std::string> edited;
  for (auto& [path, source] : texts) {
    const std::optional<Source> now = script_on_disk(path);
    if (now && std::ranges::equal(now->statements, source.statements, {}, &Statement::text, &Statement::text)) continue;
    if (now) edited.push_back(path);
    stand_ins_[path] = {stamp_of(path), std::move(source)};
  }
  return edited;
}

const Source* ScriptTexts::stand_in_for(const std::string& path) const {
  const auto found = stand_ins_.find(path);
  return found != stand_ins_.end() && found->second.first == stamp_of(path) ? &found->second.second : nullptr;
}

Source read_named_script(Session& session, const std::string& path) {
  const std::string place = session.files.for_reading(path);
  const Source* const stored =
      session.checkpointer != nullptr ? session.checkpointer->texts().stand_in_for(place) : nullptr;
  return stored != nullptr ? *stored : read_source(io::LineReader(place));
}

}  // namespace lockstep::script
