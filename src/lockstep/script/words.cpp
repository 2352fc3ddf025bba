#include "lockstep/script/words.hpp"

#include <fmt/core.h>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The quote that opens at `at`, if any.
std::string_view quote_at(std::string_view text, std::size_t at) {
  if (text[at] != '"' && text[at] != '\'') return {};
  return text.substr(at).starts_with(kTripleQuote) ? kTripleQuote : text.substr(at, 1);
}

/// The first of `wanted` outside quotes. A quote with no partner, such as an apostrophe, is an ordinary character.
std::size_t find_unquoted(std::string_view text, std::string_view wanted, std::size_t from = 0) {
  for (std::size_t at = from; at < text.size(); ++at) {
    const std::string_view quote = quote_at(text, at);
    const std::size_t closing = quote.empty() ? kNone : text.find(quote, at + quote.size());
    if (closing != kNone) {
      at = closing + quote.size() - 1;
    } else if (text[at] == wanted[0] && text.substr(at).starts_with(wanted)) {
      return at;
    }
  }
  return kNone;
}

std::size_t closing_parenthesis(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return at;
  }
  throw Error("`$(` has no closing `)`");
}

struct Replacement {
  std::size_t length = 0;
  std::string value;
};

/// `text` starts with the `$`.
Replacement replacement_for(std::string_view text, const Substitutions& substitutions) {
  if (text.starts_with("${")) {
    const std::size_t end = text.find('}');
    if (end == kNone) throw Error("`${` has no closing `}`");
    return {end + 1, substitutions.variable(text.substr(2, end - 2))};
  }
  if (text.starts_with("$(")) {
    const std::size_t end = closing_parenthesis(text);
    const std::string_view inside = text.substr(2, end - 2);
    const std::size_t colon = inside.find(':');
    return {end + 1,
            substitutions.formula(inside.substr(0, colon), colon == kNone ? "%.20g" : inside.substr(colon + 1))};
  }
  if (text.size() < 2 || !is_name_character(text[1])) {
    throw Error("`$` must be followed by a one-letter variable, {name} or (formula); put a plain `$` in quotes");
  }
  return {2, substitutions.variable(text.substr(1, 1))};
}

}  // namespace

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool ends_in_triple_quotes(std::string_view text) {
  return find_unquoted(without_comment(text), kTripleQuote) != kNone;
}

std::string_view without_comment(std::string_view text) { return text.substr(0, find_unquoted(text, "#")); }

std::string substitute(std::string_view text, const Substitutions& substitutions) {
  constexpr int kMostReplacements = 100'000;
  std::string result(text);
  int replacements = 0;
  // The search goes on from the start of each value, which may hold a `$` of its own.
  for (std::size_t at = 0; (at = find_unquoted(result, "$", at)) != kNone;) {
    const Replacement replacement = replacement_for(std::string_view(result).substr(at), substitutions);
    result.replace(at, replacement.length, replacement.value);
    if (++replacements > kMostReplacements || result.size() > io::LineReader::kLongestLine) {
      throw Error("replacing `$` does not come to an end; does a variable hold its own name?");
    }
  }
  return result;
}

std::vector<std::string> split_into_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = io::trimmed(text); !text.empty(); text = io::trimmed(text)) {
    const std::string_view quote = quote_at(text, 0);
    const std::size_t end = quote.empty() ? text.find_first_of(" \t\n\v\f\r") : text.find(quote, quote.size());
    if (end == kNone && !quote.empty()) throw Error(fmt::format("the quote {} is never closed", quote));
    words.emplace_back(text.substr(0, end).substr(quote.size()));
    text.remove_prefix(words.back().size() + 2 * quote.size());
    if (!text.empty() && !io::is_blank(text[0])) throw Error("a closing quote must be followed by a space");
  }
  return words;
}

}  // namespace lockstep::script
