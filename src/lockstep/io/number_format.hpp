#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::io {

/// One printf conversion for a number, with any text around it. It prints what printf would, several times faster.
class NumberFormat {
 public:
  /// Throws Error unless the text holds exactly one of %d, %i, %e, %f, %g or their like.
  explicit NumberFormat(std::string_view text);

  bool is_for_integers() const { return conversion_ == 'd'; }

  /// An integer conversion drops the fraction.
  void append_to(std::string& out, double value) const;
  std::string operator()(double value) const;

 private:
  char* write_digits(char* first, char* last, double value) const;

  std::string before_;
  std::string after_;
  std::string printf_format_;  ///< set where the flags or the conversion are rare enough to leave to printf
  int width_ = 0;
  int precision_ = -1;
  char conversion_ = 0;
  bool align_left_ = false;
};

/// The formats that `thermo_modify format` and `dump_modify format` lay over a table's defaults.
class ColumnFormats {
 public:
  /// `which` is `line`, `int`, `float` or a column from 1. A column's own wins, then int and float, then the line's.
  void set(std::string_view which, std::string_view text);

  /// Throws Error if the format does not suit the column.
  NumberFormat of_column(std::size_t column, bool holds_integers, std::string_view fallback) const;

  /// A word as that column shows it. Throws Error if the column's format is one for numbers.
  std::string word_in_column(std::size_t column, std::string_view word) const;

 private:
  std::string_view chosen(std::size_t column, std::string_view of_kind, std::string_view fallback) const;

  std::vector<std::string> line_;
  std::vector<std::string> own_;
  std::string integers_;
  std::string reals_;
};

/// The shortest digits that read back as the same bits.
void append_exactly(std::string& out, double value);
void append_integer(std::string& out, std::int64_t value);

}  // namespace lockstep::io
