#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {

/// An error that names a line other than the one last read, or has named its line already.
struct PlacedError : Error {
  using Error::Error;
};

/// The lines of a data file, one at a time and split into words.
class DataLines {
 public:
  explicit DataLines(const std::string& path) : reader_(path) {}

  const LineReader& reader() const { return reader_; }
  const std::vector<std::string_view>& words() const { return words_; }

  /// Reads the first line. It is valid until the next is read.
  std::string_view title();

  /// Goes to the next line that has words. At the end of the file there are none.
  void advance();

  /// True on a line of the header or a row, false on a section's name or at the end.
  bool at_numbers() const { return !words_.empty() && (words_[0][0] < 'A' || words_[0][0] > 'Z'); }

  std::string words_from(std::size_t first) const;

  /// The first word of the line's comment, where a section names its style.
  std::string_view style_hint() const;

  int whole(std::size_t column, std::string_view what, std::int64_t least, std::int64_t most) const {
    return static_cast<int>(to_integer(words_[column], what, least, most));
  }
  double real(std::size_t column, std::string_view what) const { return to_real(words_[column], what); }

  void require_columns(std::size_t count, std::string_view columns) const;

  /// Reads exactly `count` rows, and stops on the next section's name.
  template <class ReadRow>
  void read_rows(std::string_view section, std::int64_t count, const ReadRow& read_row) {
    for (std::int64_t row = 0; row < count; ++row) {
      advance();
      if (!at_numbers()) {
        throw Error(fmt::format("{} ends after {} of the {} rows that the header calls for", section, row, count));
      }
      read_row();
    }
    advance();
    if (!words_.empty() && parse_real(words_[0])) {
      throw Error(fmt::format("{} has more than the {} rows that the header calls for{}", section, count,
                              count == 0 ? "; the first line is a title, and only a title" : ""));
    }
  }

  /// Says each text once, with the first line that it concerns.
  void warn(std::string_view text);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  bool next_line();

  LineReader reader_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::vector<std::string> warnings_;
};

}  // namespace lockstep::io
