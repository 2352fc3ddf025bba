#include "lockstep/io/data_lines.hpp"

#include <algorithm>

namespace lockstep::io {

bool DataLines::next_line() {
  try {
    const auto line = reader_.next();
    line_ = line.value_or("");
    return line.has_value();
  } catch (const Error& error) {
    throw PlacedError(error.what());
  }
}

std::string_view DataLines::title() {
  if (!next_line()) throw Error("the file is empty");
  return line_;
}

void DataLines::advance() {
  words_.clear();
  while (words_.empty() && next_line()) split_words(line_, words_);
}

std::string DataLines::words_from(std::size_t first) const {
  std::string text;
  for (std::size_t i = first; i < words_.size(); ++i) text.append(i > first ? " " : "").append(words_[i]);
  return text;
}

std::string_view DataLines::style_hint() const {
  const std::size_t mark = line_.find('#');
  if (mark == std::string_view::npos) return {};
  const std::string_view comment = trimmed(line_.substr(mark + 1));
  const std::string_view word = comment.substr(0, comment.find_first_of(" \t"));
  for (const std::string_view suffix : {"/gpu", "/omp", "/opt", "/intel", "/kk", "/kk/device", "/kk/host"}) {
    if (word.ends_with(suffix)) return word.substr(0, word.size() - suffix.size());
  }
  return word;
}

void DataLines::require_columns(std::size_t count, std::string_view columns) const {
  if (words_.size() == count) return;
  throw Error(fmt::format("a row here is `{}`, separated by spaces, but this one has {} value{}", columns,
                          words_.size(), words_.size() == 1 ? "" : "s"));
}

void DataLines::warn(std::string_view text) {
  if (std::ranges::any_of(warnings_, [&](const std::string& said) { return said.ends_with(text); })) return;
  warnings_.push_back(fmt::format("{}:{}: {}", reader_.name(), reader_.line_number(), text));
}

}  // namespace lockstep::io
