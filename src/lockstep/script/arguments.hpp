#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/numerics/error.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::script {

/// Before a script runs, the checker puts these where a `$` has no value yet.
inline constexpr char kSomeNumber = '\x01';  ///< one word, a number
inline constexpr char kSomeText = '\x02';    ///< anything, so nothing after it can be judged

/// Thrown when reading on would need a word that is not known yet.
struct NotKnownYet : std::exception {};

/// A fault of one word or of the count of words, whatever the values of the others.
struct SyntaxError : Error {
  using Error::Error;
};

/// Types from `first` to `last`, as in `2*4`. An open end stands for all that there are.
struct TypeRange {
  int first = 1;
  std::optional<int> last;

  /// Throws Error if it names a type beyond `types`.
  std::pair<int, int> within(int types, std::string_view what) const;
};

/// The words of one command, read from left to right. Each `what` names the argument in messages.
class Arguments {
 public:
  /// `usage` is shown when words are missing or left over.
  Arguments(std::span<const std::string> words, std::string usage) : words_(words), usage_(std::move(usage)) {}

  bool empty() const { return words_.empty(); }
  void set_usage(std::string usage) { usage_ = std::move(usage); }

  /// The next word without taking it; empty at the end.
  std::string_view peek() const;

  /// Takes the next word if it is this one.
  bool accept(std::string_view keyword);

  std::string word(std::string_view what);
  std::vector<std::string> rest();

  /// Letters, digits and underscores.
  std::string name(std::string_view what);

  double real(std::string_view what);
  double positive(std::string_view what);
  double non_negative(std::string_view what);
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most);

  /// An integer from `least` that fits an int.
  int count(std::string_view what, int least = 1);
  std::int64_t steps(std::string_view what, std::int64_t least = 0);
  std::int32_t seed();
  bool yes_or_no(std::string_view what);
  TypeRange type_range(std::string_view what);

  /// Takes the `no` after a keyword whose other values are not supported.
  void require_no(std::string_view keyword);

  /// The index of the next word among the names. With `any_suffix`, endings such as /gpu and /kk do not count.
  std::size_t index_among(std::string_view what, const Names& names, bool any_suffix = false);

  std::string_view one_of(std::string_view what, const Names& names) { return names[index_among(what, names)]; }
  std::string_view keyword(const Names& names) { return one_of("keyword here", names); }

  /// Throws if words are left.
  void finish() const;

 private:
  std::string_view take(std::string_view what);

  std::span<const std::string> words_;
  std::string usage_;
};

}  // namespace lockstep::script
