#include "lockstep/io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <system_error>
#include <utility>

#include "lockstep/io/compression.hpp"
#include "lockstep/io/odd_characters.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

std::string last_system_error() { return std::generic_category().message(errno); }

/// from_chars takes no plus sign.
std::string_view without_plus(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  return word;
}

/// For a number that is far out of range, the place of its first digit and its exponent tell on which side.
bool is_below_one(std::string_view number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  const auto point = static_cast<std::int64_t>(std::min(number.find('.'), mark));
  const std::int64_t places = point - static_cast<std::int64_t>(number.find_first_of("123456789"));
  if (mark == number.size()) return places < 0;
  const std::optional<std::int64_t> exponent = parse_integer(number.substr(mark + 1));
  return exponent ? *exponent < -places : number[mark + 1] == '-';
}

std::string_view hint_for_number(std::string_view word) {
  if (word.find(',') != std::string_view::npos) return "; use a point for decimals, and spaces between values";
  if (std::ranges::any_of(word, [](char c) { return static_cast<unsigned char>(c) > 127; })) {
    return "; it holds a character that is not ASCII";
  }
  return "";
}

}  // namespace

std::optional<double> parse_real(std::string_view word) {
  word = without_plus(word);
  const char* const end = word.data() + word.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (stop != end) {
    if (*stop != 'd' && *stop != 'D') return std::nullopt;
    std::string spelled_with_e(word);
    spelled_with_e[stop - word.data()] = 'e';
    return parse_real(spelled_with_e);
  }
  if (error == std::errc::result_out_of_range) {
    return is_below_one(word) ? std::optional(0.0) : std::nullopt;
  }
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  word = without_plus(word);
  const char* const end = word.data() + word.size();
  std::int64_t value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

double to_real(std::string_view word, std::string_view what) {
  if (const auto value = parse_real(word)) return *value;
  throw Error(fmt::format("{} must be a finite number, not `{}`{}", what, excerpt(word), hint_for_number(word)));
}

std::int64_t to_integer(std::string_view word, std::string_view what, std::int64_t least, std::int64_t most) {
  const auto value = parse_integer(word);
  if (value && *value >= least && *value <= most) return *value;
  if (!value && word.find_first_not_of("+-0123456789") != std::string_view::npos) {
    throw Error(
        fmt::format("{} must be a whole number in digits, not `{}`{}", what, excerpt(word), hint_for_number(word)));
  }
  throw Error(fmt::format("{} must be from {} to {}, not `{}`", what, least, most, excerpt(word)));
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  line = line.substr(0, line.find('#'));
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::size_t start = at;
    while (at < line.size() && !is_blank(line[at])) ++at;
    if (at > start) words.emplace_back(line.data() + start, at - start);
  }
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  std::string shown(text.substr(0, kLongest));
  for (char& c : shown) {
    if (is_blank(c)) c = ' ';
    if (static_cast<unsigned char>(c) < ' ') c = '?';
  }
  return text.size() > kLongest ? shown + " ..." : shown;
}

void FileCloser::operator()(std::FILE* file) const {
  if (file != stdin && file != stdout) std::fclose(file);
}

LineReader::LineReader(const std::string& path) : name_(path), file_(std::fopen(path.c_str(), "rb")) {
  if (!file_) throw Error(fmt::format("cannot read `{}`: {}", path, last_system_error()));
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw Error(fmt::format("cannot read `{}`: it is a folder", path));
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return;
  // Now, so that the size of an archive is not taken for that of its text.
  read_more();
  if (!decompressor_) size_ = size;
}

LineReader LineReader::from_standard_input() {
  LineReader reader;
  reader.name_ = "stdin";
  reader.file_.reset(stdin);
  return reader;
}

LineReader LineReader::from_text(std::string name, std::string_view text) {
  LineReader reader;
  reader.name_ = std::move(name);
  reader.buffer_ = text;
  reader.size_ = text.size();
  return reader;
}

bool LineReader::read_more() {
  constexpr std::size_t kChunk = std::size_t{1} << 16;
  if (!file_) return false;
  const bool is_first = buffer_.empty() && line_number_ == 0;
  unread_ = 0;
  if (!decompressor_) {
    buffer_.resize(kChunk);
    buffer_.resize(std::fread(buffer_.data(), 1, kChunk, file_.get()));
    if (std::ferror(file_.get()) != 0) throw Error(fmt::format("cannot read `{}`: {}", name_, last_system_error()));
    if (is_first) decompressor_ = Decompressor::for_start(buffer_);
    if (!decompressor_) return !buffer_.empty();
  }
  try {
    decompressor_->read(file_.get(), buffer_);
  } catch (const Error& error) {
    buffer_.clear();
    throw Error(fmt::format("{}:{}: {}", name_, line_number_ + 1, error.what()));
  }
  return !buffer_.empty();
}

std::optional<std::string_view> LineReader::next() {
  line_.clear();
  bool ended = false;
  while (!ended && line_.size() <= kLongestLine && (unread_ < buffer_.size() || read_more())) {
    if (std::exchange(after_carriage_return_, false) && buffer_[unread_] == '\n') {
      ++unread_;
      continue;
    }
    const std::string_view rest = std::string_view(buffer_).substr(unread_);
    std::string_view part = rest.substr(0, rest.find('\n'));
    part = part.substr(0, part.find('\r'));
    line_ += part;
    ended = part.size() < rest.size();
    after_carriage_return_ = ended && rest[part.size()] == '\r';
    unread_ += part.size() + (ended ? 1 : 0);
  }
  if (!ended && line_.empty()) return std::nullopt;
  ++line_number_;
  clean_line();
  return line_;
}

void LineReader::clean_line() {
  if (line_number_ == 1) {
    const auto refuse = [&](std::string_view cause) { throw Error(fmt::format("{}:1: {}", name_, cause)); };
    if (line_.starts_with("\xFF\xFE") || line_.starts_with("\xFE\xFF")) refuse("the file is UTF-16; save it as UTF-8");
    if (Decompressor::for_start(line_)) refuse("the file is an archive within an archive; unpack it once");
  }
  // Files that were joined have one on a later line.
  if (line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());
  if (line_.find('\0') != std::string::npos) fail("the line holds a zero byte, so this is not a text file");
  if (line_.size() > kLongestLine) fail(fmt::format("the line is longer than {} characters", kLongestLine));
  for (std::size_t at = 0; (at = line_.find(kNoBreakSpace, at)) != std::string::npos;) {
    line_.replace(at, kNoBreakSpace.size(), "  ");
  }
}

void LineReader::fail(std::string_view cause) const {
  const std::string_view line = trimmed(line_);
  throw Error(fmt::format("{}:{}: {}{}{}{}", name_, std::max<std::size_t>(line_number_, 1), cause,
                          note_on_odd_characters(line), line.empty() ? "" : "\n    ", excerpt(line)));
}

}  // namespace lockstep::io
