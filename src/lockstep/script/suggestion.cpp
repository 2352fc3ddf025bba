#include "lockstep/script/suggestion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "lockstep/io/text.hpp"

namespace lockstep::script {
namespace {

/// Insertions, deletions, changes and swaps of neighbours. Case does not count.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view word, const Names& names) {
  constexpr std::size_t kLongestWord = 64;
  std::string_view nearest;
  // A short name two letters away is more often another thing, as addforce is to aveforce.
  std::size_t too_far = std::min<std::size_t>((word.size() + 2) / 6, 2) + 1;
  for (const std::string_view name : names) {
    const std::size_t distance = edit_distance(word.substr(0, kLongestWord), name.substr(0, kLongestWord));
    if (distance >= too_far) continue;
    too_far = distance;
    nearest = name;
  }
  return nearest;
}

std::string suggestion(std::string_view word, const Names& names) {
  constexpr std::size_t kMostListed = 16;
  if (const std::string_view nearest = nearest_name(word, names); !nearest.empty())
    return fmt::format("; did you mean `{}`?", nearest);
  if (names.empty() || names.size() > kMostListed) return "";
  std::string list = "; use ";
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
    list += names[i];
  }
  return list;
}

std::string unsupported(std::string_view what, std::string_view word, const Names& names) {
  const std::string advice = suggestion(word, names);
  return fmt::format("`{}` is not a supported {}{}", io::excerpt(word), what,
                     advice.empty() ? "; `lockstep commands` lists what is" : advice);
}

std::string undefined(std::string_view what, std::string_view word, const Names& names) {
  std::string advice = suggestion(word, names);
  const auto longer = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  if (what == "variable" && word.size() == 1 && longer != names.end())
    advice = fmt::format("; define it first, or if you mean a longer name, write it as in `${{{}}}`", *longer);
  return fmt::format("there is no {} `{}`{}", what, io::excerpt(word), advice.empty() ? "; define it first" : advice);
}

}  // namespace lockstep::script
