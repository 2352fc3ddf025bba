#include "lockstep/sweep/script_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::sweep {
namespace {

/// What the text of a script and of the files that it reads says about variables.
class Mentions {
 public:
  explicit Mentions(const script::Source& source) { read(source); }

  std::set<std::string> names;  ///< that are read, or given a default
  bool is_complete = true;      ///< false if a name or a file is only known when the script runs

 private:
  void read(const script::Source& source) {
    files_.insert(source.name);
    std::vector<std::string_view> words;
    for (const script::Statement& statement : source.statements) {
      // Quotes are passed over, so that the commands inside an `if` count too.
      std::string text(script::without_comment(statement.text));
      std::ranges::replace_if(
          text, [](char c) { return c == '"' || c == '\'' || c == '#'; }, ' ');
      note_references(text);
      io::split_words(text, words);
      for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        const std::string next(words[at + 1]);
        if (words[at] == "include" || words[at] == "jump") follow(next);
        if (words[at] == "shell") is_complete = false;
        if (words[at] == "format") names.insert(next);
        if (words[at] == "variable") names.insert(next);
      }
    }
  }

  void note_references(std::string_view text) {
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      const std::string_view rest = text.substr(at);
      if (rest.starts_with("${") || rest.starts_with("v_")) {
        const auto* const end = std::find_if_not(rest.begin() + 2, rest.end(), script::is_name_character);
        if (end != rest.end() && *end == '$') is_complete = false;
        names.emplace(rest.begin() + 2, end);
      } else if (rest[0] == '$' && script::is_name_character(rest[1])) {
        names.emplace(1, rest[1]);
      }
    }
  }

  void follow(const std::string& path) {
    if (path == "SELF" || files_.contains(path)) return;
    try {
      read(script::read_source(io::LineReader(path)));
    } catch (const Error&) {
      is_complete = false;
    }
  }

  std::set<std::string> files_;
};

/// Looks only as far as every statement is sure to run with the variable still defined.
void refuse_other_style(const script::Source& source, const std::string& name) {
  const script::Names turns{"jump", "include", "if", "next", "quit"};
  const script::Names redefining{"equal", "vector", "atom", "string", "format", "getenv", "internal", "timer"};
  std::vector<std::string_view> words;
  for (const script::Statement& statement : source.statements) {
    io::split_words(statement.text, words);
    if (words.empty()) continue;
    if (std::ranges::count(turns, words[0]) > 0) return;
    if (words.size() < 3 || words[0] != "variable" || words[1] != name) continue;
    if (words[2] == "delete") return;
    if (std::ranges::count(redefining, words[2]) == 0) continue;
    throw Error(source.describe(statement, fmt::format("--vary cannot set `{}`; give it the style index", name)));
  }
}

}  // namespace

void require_index_variable(const script::Source& source, const std::string& name) {
  refuse_other_style(source, name);
  const Mentions mentions(source);
  if (!mentions.is_complete || mentions.names.contains(name)) return;
  const script::Names known(mentions.names.begin(), mentions.names.end());
  throw Error(fmt::format("--vary {}: in {} {}", name, source.name, script::undefined("variable", name, known)));
}

}  // namespace lockstep::sweep
