#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::script {

using Names = std::vector<std::string_view>;

/// The `name` of each entry of a table.
template <class Table>
Names names_in(const Table& table) {
  Names names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The keys of a map.
template <class Map>
Names keys_of(const Map& map) {
  Names names;
  names.reserve(map.size());
  for (const auto& entry : map) names.emplace_back(entry.first);
  return names;
}

/// Empty unless one of the names is a slip of the fingers away.
std::string_view nearest_name(std::string_view word, const Names& names);

/// What to try instead of `word`: the nearest of the names if one is a slip of the fingers away, or else the names.
std::string suggestion(std::string_view word, const Names& names);

/// "`word` is not a supported <what>", with a suggestion.
std::string unsupported(std::string_view what, std::string_view word, const Names& names);

/// "there is no <what> `word`", with a suggestion, for things that the script itself defines.
std::string undefined(std::string_view what, std::string_view word, const Names& names);

}  // namespace lockstep::script
