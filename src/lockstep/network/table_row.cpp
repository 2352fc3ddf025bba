#include "lockstep/network/table_row.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "lockstep/io/text.hpp"

namespace lockstep::network {
namespace {

void split_at(std::string_view separators, std::string_view line, std::vector<std::string_view>& cells) {
  cells.clear();
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t stop = std::min(line.find_first_of(separators, start), line.size());
    cells.push_back(io::trimmed(line.substr(start, stop - start)));
    start = stop + 1;
  }
}

void split_at_blanks(std::string_view line, std::vector<std::string_view>& cells) {
  split_at(" \t\v\f", line, cells);
  std::erase(cells, "");
}

/// In `0,5 1,5` the commas are decimal marks. Splitting at them would turn six values into twelve.
bool has_decimal_commas(const std::vector<std::string_view>& cells_between_commas) {
  return std::ranges::any_of(cells_between_commas, [](std::string_view cell) {
    const auto blank = std::ranges::find_if(cell, io::is_blank);
    return blank != cell.end() && io::parse_real(std::string_view(cell.begin(), blank)).has_value();
  });
}

std::string_view unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? io::trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// What a spreadsheet shows for a failed formula is a bad value, and starts no comment.
std::string_view before_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  for (const std::string_view failure : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
    if (mark != std::string_view::npos && line.substr(mark).starts_with(failure)) return line;
  }
  return line.substr(0, mark);
}

}  // namespace

void split_cells(std::string_view line, std::vector<std::string_view>& cells) {
  line = before_comment(line);
  if (io::trimmed(line) == "\"") line = {};  // a comment that a spreadsheet has put in quotes
  if (line.find(';') != std::string_view::npos) {
    split_at(";", line, cells);
  } else if (line.find(',') != std::string_view::npos) {
    split_at(",", line, cells);
    if (has_decimal_commas(cells)) split_at_blanks(line, cells);
  } else {
    split_at_blanks(line, cells);
  }
  std::ranges::transform(cells, cells.begin(), unquoted);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool is_heading(const std::vector<std::string_view>& cells) {
  const auto starts_like_number = [](std::string_view cell) { return cell.find_first_of("0123456789+-.") == 0; };
  return !starts_like_number(cells.front()) &&
         2 * std::ranges::count_if(cells, starts_like_number) <= std::ssize(cells);
}

}  // namespace lockstep::network
