#pragma once

#include <string_view>
#include <vector>

namespace lockstep::network {

/// Replaces `cells` with those of a line of a table, up to any `#`. They are separated by semicolons, commas or blanks
/// and may be in double quotes. Empty cells at the end are dropped.
void split_cells(std::string_view line, std::vector<std::string_view>& cells);

/// True for a title or for the names of columns: a row that starts with text and is not mostly numbers.
bool is_heading(const std::vector<std::string_view>& cells);

}  // namespace lockstep::network
