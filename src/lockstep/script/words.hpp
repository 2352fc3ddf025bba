// From a statement's text to its words: first the comment goes, then each `$` is replaced, then the text is split.
// Quotes, single, double or triple, shield what they hold from all three.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::script {

inline constexpr std::string_view kTripleQuote = R"(""")";

bool ends_in_triple_quotes(std::string_view text);

std::string_view without_comment(std::string_view text);

struct Substitutions {
  /// For `$x` and `${name}`.
  std::function<std::string(std::string_view name)> variable;

  /// For `$(formula)` and `$(formula:format)`.
  std::function<std::string(std::string_view formula, std::string_view format)> formula;
};

std::string substitute(std::string_view text, const Substitutions& substitutions);

/// The words without their quotes.
std::vector<std::string> split_into_words(std::string_view text);

/// Letters, digits and underscores, as in the names of variables, groups and fixes.
bool is_name_character(char c);

}  // namespace lockstep::script
