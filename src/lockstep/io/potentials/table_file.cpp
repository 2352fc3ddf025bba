#include "lockstep/io/potentials/table_file.hpp"

#include <fmt/core.h>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

class TableReader {
 public:
  explicit TableReader(const std::string& path) : lines_(path) {}

  TableSection read(std::string_view keyword, const std::map<std::string_view, int>& known) {
    find(keyword);
    if (!next_words()) throw Error(fmt::format("{} ends after the keyword `{}`", lines_.name(), excerpt(keyword)));
    std::size_t rows = 0;
    at_this_line([&] { rows = read_parameters(known); });
    while (section_.x.size() < rows) {
      if (!next_words()) {
        throw Error(fmt::format("{} ends after {} of the {} rows of table `{}`", lines_.name(), section_.x.size(), rows,
                                excerpt(keyword)));
      }
      at_this_line([&] { read_row(rows); });
    }
    return std::move(section_);
  }

 private:
  template <class Work>
  void at_this_line(Work work) {
    try {
      work();
    } catch (const Error& error) {
      lines_.fail(error.what());
    }
  }

  bool next_words() {
    while (const auto line = lines_.next()) {
      if (lines_.line_number() == 1) section_.units = units_stated_in(*line);
      split_words(*line, words_);
      if (!words_.empty()) return true;
    }
    return false;
  }

  /// A keyword may look like a row's index, so it counts only outside the rows of a section.
  void find(std::string_view keyword) {
    std::string others;
    std::string last;
    std::int64_t rows_left = 0;
    while (next_words()) {
      if (rows_left-- > 0 && words_.size() >= 4) continue;
      rows_left = words_[0] == "N" && words_.size() > 1 ? parse_integer(words_[1]).value_or(0) : 0;
      if (rows_left > 0 && others.size() < 200) others += " " + excerpt(last);
      if (rows_left <= 0 && words_[0] == keyword) return;
      last = words_[0];
    }
    throw Error(fmt::format("{} has no table `{}`; it has{}", lines_.name(), excerpt(keyword),
                            others.empty() ? " none" : others));
  }

  /// Returns the number of rows.
  std::size_t read_parameters(const std::map<std::string_view, int>& known) {
    std::size_t rows = 0;
    for (std::size_t at = 0; at < words_.size();) {
      const std::string_view name = words_[at++];
      const auto found = known.find(name);
      if (name != "N" && found == known.end()) {
        std::string names = "N";
        for (const auto& [other, count] : known) names += fmt::format(" {}", other);
        throw Error(fmt::format("the table parameter `{}` is not supported, only these: {}", excerpt(name), names));
      }
      const std::size_t end = at + (name == "N" ? 1 : found->second);
      if (end > words_.size()) throw Error(fmt::format("a number is missing after `{}`", name));
      std::vector<double> numbers;
      for (; at < end && name != "N"; ++at) numbers.push_back(to_real(words_[at], name));
      if (name == "N") {
        rows = to_integer(words_[at++], "the number of rows", 2, 100'000'000);
      } else {
        section_.parameters[std::string(name)] = numbers;
      }
    }
    if (rows == 0) throw Error("the line after a table's keyword must give its number of rows, as `N 500`");
    return rows;
  }

  void read_row(std::size_t rows) {
    if (words_.size() < 4) {
      throw Error(fmt::format("row {} of {} needs an index, a distance or angle, an energy and a force",
                              section_.x.size() + 1, rows));
    }
    to_real(words_[0], "the row's index");
    section_.x.push_back(to_real(words_[1], "the distance or angle"));
    section_.energy.push_back(to_real(words_[2], "the energy"));
    section_.force.push_back(to_real(words_[3], "the force"));
  }

  LineReader lines_;
  std::vector<std::string_view> words_;
  TableSection section_;
};

}  // namespace

TableSection read_table_section(const std::string& path, std::string_view keyword,
                                const std::map<std::string_view, int>& known) {
  return TableReader(path).read(keyword, known);
}

std::string units_stated_in(std::string_view line) {
  constexpr std::string_view kTag = "UNITS:";
  const std::size_t at = line.find(kTag);
  if (at == std::string_view::npos) return {};
  std::vector<std::string_view> words;
  split_words(line.substr(at + kTag.size()), words);
  return words.empty() ? std::string() : std::string(words[0]);
}

}  // namespace lockstep::io
