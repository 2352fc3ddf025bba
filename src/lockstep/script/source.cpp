#include "lockstep/script/source.hpp"

#include <fmt/core.h>

#include "lockstep/io/odd_characters.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

/// A likely reason for a fault, which the fault's own message cannot know.
std::string note_on(std::string_view line) {
  if (io::trimmed(without_comment(line)).ends_with('&')) return " (`&` continues a line only if no comment follows it)";
  return io::note_on_odd_characters(line);
}

}  // namespace

std::optional<std::size_t> Source::find_label(std::string_view label) const {
  std::vector<std::string_view> words;
  for (std::size_t index = 0; index < statements.size(); ++index) {
    if (!io::trimmed(statements[index].text).starts_with("label")) continue;
    io::split_words(statements[index].text, words);
    if (words.size() == 2 && words[0] == "label" && words[1] == label) return index;
  }
  return std::nullopt;
}

std::string Source::describe(const Statement& statement, std::string_view cause) const {
  return fmt::format("{}:{}: {}{}\n    {}", name, statement.line, cause, note_on(statement.text),
                     io::excerpt(io::trimmed(statement.text)));
}

Source read_source(io::LineReader lines) {
  Source source{lines.name(), {}};
  bool continued = false;
  bool in_triple_quotes = false;
  while (const auto line = lines.next()) {
    if (!continued) source.statements.push_back({"", lines.line_number()});
    std::string& text = source.statements.back().text;
    text += *line;
    if (text.size() > io::LineReader::kLongestLine) {
      lines.fail(fmt::format("the command that starts on line {} is longer than {} characters",
                             source.statements.back().line, io::LineReader::kLongestLine));
    }
    if (line->find(kTripleQuote) != std::string_view::npos) in_triple_quotes = ends_in_triple_quotes(text);
    const bool has_ampersand = io::trimmed(*line).ends_with('&');
    if (has_ampersand) {
      text.resize(text.rfind('&'));
    } else if (in_triple_quotes) {
      text += '\n';
    }
    continued = has_ampersand || in_triple_quotes;
  }
  return source;
}

}  // namespace lockstep::script
