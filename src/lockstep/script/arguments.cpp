#include "lockstep/script/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "lockstep/io/text.hpp"
#include "lockstep/model/setup_random.hpp"
#include "lockstep/script/check/doubts.hpp"
#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::script {
namespace {

constexpr int kLargestInt = std::numeric_limits<int>::max();

/// Steps pass through formulas as doubles.
constexpr std::int64_t kLargestStep = std::int64_t{1} << 53;

bool is_some_number(std::string_view word) { return word.find(kSomeNumber) != std::string_view::npos; }

std::string_view without_suffix(std::string_view style) {
  for (const std::string_view suffix : {"/gpu", "/intel", "/kk", "/kk/device", "/kk/host", "/omp", "/opt"}) {
    if (style.ends_with(suffix)) return style.substr(0, style.size() - suffix.size());
  }
  return style;
}

template <class Parse>
auto parse_number(std::string_view word, std::string_view what, const Parse& parse) {
  if (word.starts_with("v_")) {
    throw SyntaxError(fmt::format("a variable, `{}`, is not supported as {}; `${{{}}}` gives its present value", word,
                                  what, word.substr(2)));
  }
  try {
    return parse();
  } catch (const Error& error) {
    throw SyntaxError(error.what());
  }
}

}  // namespace

std::pair<int, int> TypeRange::within(int types, std::string_view what) const {
  const int largest = std::max(first, last.value_or(types));
  if (largest > types)
    throw Mistake(fmt::format("there is no {0} {1}; the box has {2} {0}s", what, largest, types), Doubts::kTypes);
  return {first, largest};
}

std::string_view Arguments::peek() const {
  if (empty()) return {};
  if (words_[0].find(kSomeText) != std::string::npos) throw NotKnownYet();
  return words_[0];
}

std::string_view Arguments::take(std::string_view what) {
  if (empty()) throw SyntaxError(fmt::format("{} is missing; the form is `{}`", what, usage_));
  const std::string_view word = peek();
  words_ = words_.subspan(1);
  return word;
}

bool Arguments::accept(std::string_view keyword) {
  if (peek() != keyword) return false;
  take(keyword);
  return true;
}

std::string Arguments::word(std::string_view what) { return std::string(take(what)); }

std::vector<std::string> Arguments::rest() {
  std::vector<std::string> words;
  while (!empty()) words.push_back(word(""));
  return words;
}

std::string Arguments::name(std::string_view what) {
  const std::string_view word = take(what);
  if (word.empty() || !std::ranges::all_of(word, [](char c) { return is_name_character(c) || c == kSomeNumber; })) {
    throw SyntaxError(
        fmt::format("{} may hold only letters, digits and underscores, not `{}`", what, io::excerpt(word)));
  }
  return std::string(word);
}

double Arguments::real(std::string_view what) {
  const std::string_view word = take(what);
  if (is_some_number(word)) return 1;
  return parse_number(word, what, [&] { return io::to_real(word, what); });
}

double Arguments::positive(std::string_view what) {
  const double value = real(what);
  if (value <= 0) throw SyntaxError(fmt::format("{} must be positive, not {}", what, value));
  return value;
}

double Arguments::non_negative(std::string_view what) {
  const double value = real(what);
  if (value < 0) throw SyntaxError(fmt::format("{} must not be negative, but is {}", what, value));
  return value;
}

std::int64_t Arguments::integer(std::string_view what, std::int64_t least, std::int64_t most) {
  const std::string_view word = take(what);
  if (is_some_number(word)) return std::clamp<std::int64_t>(1, least, most);
  return parse_number(word, what, [&] { return io::to_integer(word, what, least, most); });
}

int Arguments::count(std::string_view what, int least) { return static_cast<int>(integer(what, least, kLargestInt)); }

std::int64_t Arguments::steps(std::string_view what, std::int64_t least) { return integer(what, least, kLargestStep); }

std::int32_t Arguments::seed() { return static_cast<std::int32_t>(integer("the seed", 1, SetupRandom::kLargestSeed)); }

bool Arguments::yes_or_no(std::string_view what) {
  const std::string_view word = take(fmt::format("yes or no after `{}`", what));
  if (word == "yes" || word == "on" || word == "true" || word == "1" || is_some_number(word)) return true;
  if (word == "no" || word == "off" || word == "false" || word == "0") return false;
  throw SyntaxError(fmt::format("`{}` takes yes or no, not `{}`", what, io::excerpt(word)));
}

void Arguments::require_no(std::string_view keyword) {
  if (is_some_number(peek())) throw NotKnownYet();
  const std::string_view value = take(fmt::format("the value of `{}`", keyword));
  if (value == "no" || value == "off" || value == "false" || value == "0") return;
  throw SyntaxError(fmt::format("`{0} {1}` is not supported, only `{0} no`", keyword, io::excerpt(value)));
}

TypeRange Arguments::type_range(std::string_view what) {
  const std::string_view word = take(what);
  if (is_some_number(word)) return {};
  const auto type = [&](std::string_view digits) {
    return parse_number(word, what, [&] { return static_cast<int>(io::to_integer(digits, what, 1, kLargestInt)); });
  };
  const std::size_t star = word.find('*');
  if (star == std::string_view::npos) return {type(word), type(word)};
  TypeRange range;
  if (star > 0) range.first = type(word.substr(0, star));
  if (star + 1 < word.size()) range.last = type(word.substr(star + 1));
  if (range.last && *range.last < range.first) throw SyntaxError(fmt::format("the range `{}` runs backwards", word));
  return range;
}

std::size_t Arguments::index_among(std::string_view what, const Names& names, bool any_suffix) {
  const std::string_view word = take(fmt::format("the {}", what));
  if (is_some_number(word)) throw NotKnownYet();
  const auto found = std::ranges::find(names, any_suffix ? without_suffix(word) : word);
  if (found == names.end()) throw SyntaxError(unsupported(what, word, names));
  return found - names.begin();
}

void Arguments::finish() const {
  if (empty()) return;
  throw SyntaxError(fmt::format("`{}` is not supported here; the form is `{}`", io::excerpt(peek()), usage_));
}

}  // namespace lockstep::script
