#include "lockstep/io/number_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <optional>
#include <tuple>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

constexpr int kMostDigits = 99;  // of a width or a precision
constexpr int kMostQuickDigits = 9;
constexpr std::array<double, 14> kPowersOfTen{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13};

/// Room for %.99f of the largest double.
using Digits = std::array<char, 512>;

/// %g without an exponent, by one multiplication. Null where its rounding error could change the last digit.
char* write_short_general(char* out, double value, int precision) {
  const double size = std::abs(value);
  if (!(size >= 1e-4 && size < kPowersOfTen[precision])) return nullptr;
  int decimals = precision - 1;
  while (decimals > 0 && size >= kPowersOfTen[precision - decimals]) --decimals;
  while (size * kPowersOfTen[decimals] < kPowersOfTen[precision - 1]) ++decimals;

  const double shifted = size * kPowersOfTen[decimals];
  auto digits = static_cast<std::uint32_t>(shifted);
  const double fraction = shifted - digits;
  if (fraction > 0.5) ++digits;
  if (std::abs(fraction - 0.5) < 1e-6 || digits >= kPowersOfTen[precision]) return nullptr;
  for (; decimals > 0 && digits % 10 == 0; --decimals) digits /= 10;

  std::array<char, 16> reversed{};
  char* end = reversed.data();
  for (int place = 0; digits != 0 || place <= decimals; ++place, digits /= 10) {
    if (place == decimals && place > 0) *end++ = '.';
    *end++ = static_cast<char>('0' + digits % 10);
  }
  if (value < 0) *out++ = '-';
  return std::reverse_copy(reversed.data(), end, out);
}

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

/// The text up to the next conversion, with %% as %.
std::string take_literal(std::string_view& text) {
  std::string literal;
  while (!text.empty() && (text[0] != '%' || text.starts_with("%%"))) {
    literal += text[0];
    text.remove_prefix(text[0] == '%' ? 2 : 1);
  }
  return literal;
}

int take_count(std::string_view& text) {
  const std::string_view digits = take_any_of(text, "0123456789");
  return digits.empty() ? 0 : static_cast<int>(to_integer(digits, "a format's width or precision", 0, kMostDigits));
}

/// Nothing unless the format is one for a word.
std::optional<std::string> formatted_word(std::string_view format, std::string_view word) {
  const std::string before = take_literal(format);
  if (format.empty()) return std::nullopt;
  format.remove_prefix(1);
  const bool align_left = !take_any_of(format, "-").empty();
  const int width = take_count(format);
  if (take_any_of(format, "s") != "s") return std::nullopt;
  const std::string after = take_literal(format);
  if (!format.empty()) return std::nullopt;
  const std::string padding(std::max<std::ptrdiff_t>(width - std::ssize(word), 0), ' ');
  return fmt::format("{}{}{}{}{}", before, align_left ? "" : padding, word, align_left ? padding : "", after);
}

}  // namespace

NumberFormat::NumberFormat(std::string_view text) {
  std::string_view rest = text;
  const auto refuse = [&] {
    throw Error(fmt::format("`{}` is not a format for one number, such as %.15g, %12.4f or %d", excerpt(text)));
  };
  before_ = take_literal(rest);
  if (rest.empty()) refuse();
  const std::string_view start = rest;
  rest.remove_prefix(1);
  const std::string_view flags = take_any_of(rest, "-+ #0");
  width_ = take_count(rest);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    precision_ = take_count(rest);
  }
  const std::string_view without_conversion = start.substr(0, start.size() - rest.size());
  take_any_of(rest, "l");
  if (rest.empty() || std::string_view("diefgEFG").find(rest[0]) == std::string_view::npos) refuse();
  conversion_ = rest[0] == 'i' ? 'd' : rest[0];
  rest.remove_prefix(1);
  after_ = take_literal(rest);
  if (!rest.empty()) refuse();

  align_left_ = flags == "-";
  if ((!flags.empty() && !align_left_) || conversion_ < 'a' || (is_for_integers() && precision_ >= 0)) {
    printf_format_ = fmt::format("{}{}{}", without_conversion, is_for_integers() ? "ll" : "", conversion_);
  }
  if (precision_ < 0) precision_ = 6;
}

char* NumberFormat::write_digits(char* first, char* last, double value) const {
  constexpr double kLargestInteger = 9e18;
  if (is_for_integers()) {
    const auto whole = static_cast<long long>(std::clamp(value, -kLargestInteger, kLargestInteger));
    if (printf_format_.empty()) return std::to_chars(first, last, whole).ptr;
    return first + std::snprintf(first, last - first, printf_format_.c_str(), whole);
  }
  if (!printf_format_.empty()) return first + std::snprintf(first, last - first, printf_format_.c_str(), value);
  if (conversion_ == 'f') return std::to_chars(first, last, value, std::chars_format::fixed, precision_).ptr;
  if (conversion_ == 'e') return std::to_chars(first, last, value, std::chars_format::scientific, precision_).ptr;
  if (precision_ >= 1 && precision_ <= kMostQuickDigits) {
    if (char* const end = write_short_general(first, value, precision_)) return end;
  }
  return std::to_chars(first, last, value, std::chars_format::general, precision_).ptr;
}

void NumberFormat::append_to(std::string& out, double value) const {
  Digits digits;
  const auto length = write_digits(digits.data(), digits.data() + digits.size(), value) - digits.data();
  if (!before_.empty()) out += before_;
  if (length < width_ && !align_left_) out.append(width_ - length, ' ');
  out.append(digits.data(), length);
  if (length < width_ && align_left_) out.append(width_ - length, ' ');
  if (!after_.empty()) out += after_;
}

std::string NumberFormat::operator()(double value) const {
  std::string text;
  append_to(text, value);
  return text;
}

void ColumnFormats::set(std::string_view which, std::string_view text) {
  constexpr std::int64_t kMostColumns = 10'000;
  if (which == "line") {
    line_.clear();
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
      line_.emplace_back(text.substr(0, text.find_first_of(" \t")));
      text.remove_prefix(line_.back().size());
      if (!formatted_word(line_.back(), "")) std::ignore = NumberFormat(line_.back());
    }
    return;
  }
  if (which == "int" || which == "float") {
    const bool for_integers = NumberFormat(text).is_for_integers();
    if (for_integers != (which == "int")) throw Error(fmt::format("`{}` is no {} format", text, which));
    (for_integers ? integers_ : reals_) = text;
    return;
  }
  if (!formatted_word(text, "")) std::ignore = NumberFormat(text);
  if (!parse_integer(which)) {
    throw Error(fmt::format("`format` is followed by line, int, float, none or a column, not `{}`", excerpt(which)));
  }
  const auto column = static_cast<std::size_t>(to_integer(which, "the column", 1, kMostColumns));
  own_.resize(std::max(own_.size(), column));
  own_[column - 1] = text;
}

std::string_view ColumnFormats::chosen(std::size_t column, std::string_view of_kind, std::string_view fallback) const {
  std::string_view text = fallback;
  if (!line_.empty()) {
    if (column >= line_.size()) throw Error(fmt::format("`format line` has no format for column {}", column + 1));
    text = line_[column];
  }
  if (!of_kind.empty()) text = of_kind;
  if (column < own_.size() && !own_[column].empty()) text = own_[column];
  return text;
}

std::string ColumnFormats::word_in_column(std::size_t column, std::string_view word) const {
  const std::string_view text = chosen(column, "", "%s");
  if (const std::optional<std::string> shown = formatted_word(text, word)) return *shown;
  throw Error(fmt::format("column {} holds words, but its format is `{}`; use %s", column + 1, text));
}

NumberFormat ColumnFormats::of_column(std::size_t column, bool holds_integers, std::string_view fallback) const {
  const std::string_view text = chosen(column, holds_integers ? integers_ : reals_, fallback);
  NumberFormat format(text);
  if (format.is_for_integers() && !holds_integers) {
    throw Error(fmt::format("column {} holds real numbers, but its format is `{}`; use %g or %f", column + 1, text));
  }
  return format;
}

void append_exactly(std::string& out, double value) {
  std::array<char, 32> digits;
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr - digits.data());
}

void append_integer(std::string& out, std::int64_t value) {
  std::array<char, 24> digits;
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr - digits.data());
}

}  // namespace lockstep::io
