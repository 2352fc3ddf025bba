#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::io {

/// A finite decimal number, with an exponent in e or Fortran's d. `nan`, `1e999`, `0x10` and `0,005` are not numbers.
std::optional<double> parse_real(std::string_view word);

/// Digits with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view word);

/// As parse_real, but throws an Error that names `what` and says why the word is no number.
double to_real(std::string_view word, std::string_view what);

/// As parse_integer, but throws an Error that names `what`, also outside [least, most].
std::int64_t to_integer(std::string_view word, std::string_view what, std::int64_t least, std::int64_t most);

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view trimmed(std::string_view text);

/// Replaces `words` with the blank-separated words of the line that come before any `#`.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// The text cut to a length that fits a message, with control characters shown as `?`.
std::string excerpt(std::string_view text);

class Decompressor;

struct FileCloser {
  void operator()(std::FILE* file) const;
};

/// Reads text line by line. It takes LF, CRLF and CR, a byte-order mark, no-break spaces and a missing final newline.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{1} << 20;

  /// Throws Error if the file cannot be opened.
  explicit LineReader(const std::string& path);
  static LineReader from_standard_input();
  static LineReader from_text(std::string name, std::string_view text);

  /// The next line without its ending, valid until the next call. Throws Error, with the file and line, if reading
  /// fails, the line is longer than kLongestLine, or the file is not text.
  std::optional<std::string_view> next();

  /// Of the line that next() last gave, from 1.
  std::size_t line_number() const { return line_number_; }
  const std::string& name() const { return name_; }

  /// The size of a regular file, against which to check the counts that it states.
  std::optional<std::uintmax_t> size_in_bytes() const { return size_; }

  /// Throws an Error of the form "file:line: cause", followed by the line that next() last gave.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  LineReader() = default;
  bool read_more();
  void clean_line();

  std::string name_;
  std::unique_ptr<std::FILE, FileCloser> file_;
  std::shared_ptr<Decompressor> decompressor_;
  std::optional<std::uintmax_t> size_;
  std::string buffer_;
  std::size_t unread_ = 0;  ///< where the next line starts in buffer_
  std::string line_;
  std::size_t line_number_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace lockstep::io
