#include "lockstep/sweep/combinations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/words.hpp"

namespace lockstep::sweep {
namespace {

[[noreturn]] void refuse_size() {
  throw Error(fmt::format("a sweep has at most {} combinations; split it into several", kMostCombinations));
}

void add_range(std::string_view from, std::string_view to, std::vector<std::string>& values) {
  constexpr std::int64_t kLargest = 1'000'000'000'000'000'000;
  if (!io::parse_integer(from) || !io::parse_integer(to)) {
    throw Error("a range goes from one whole number to another, as in 1..32; list other values with commas");
  }
  const std::int64_t first = io::to_integer(from, "the start of a range", -kLargest, kLargest);
  const std::int64_t last = io::to_integer(to, "the end of a range", -kLargest, kLargest);
  if (first > last) throw Error(fmt::format("the range goes backwards; write {}..{}", to, from));
  if (values.size() + static_cast<std::size_t>(last - first) >= kMostCombinations) refuse_size();
  const std::size_t digits = from.starts_with('0') ? from.size() : 1;
  for (std::int64_t value = first; value <= last; ++value) values.push_back(fmt::format("{:0{}}", value, digits));
}

void add_item(std::string_view item, std::vector<std::string>& values) {
  if (item.empty()) throw Error("a value is empty");
  if (std::ranges::any_of(item, [](unsigned char c) { return c < ' '; })) {
    throw Error("a value holds a control character");
  }
  // Two dots after anything but a number are text, as in ../data.a.
  const std::size_t dots = item.find("..");
  if (dots != std::string_view::npos && io::parse_real(item.substr(0, dots))) {
    add_range(item.substr(0, dots), item.substr(dots + 2), values);
  } else {
    values.emplace_back(item);
  }
}

std::vector<std::string> parse_values(std::string_view list) {
  std::vector<std::string> values;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    add_item(io::trimmed(list.substr(start, end - start)), values);
    start = end + 1;
  }
  std::set<std::string_view> seen;
  for (const std::string& value : values) {
    if (!seen.insert(value).second) throw Error(fmt::format("the value `{}` comes twice", io::excerpt(value)));
  }
  return values;
}

/// As in a URL, so that different values stay different and none holds a slash or an equals sign.
std::string escaped(std::string_view value) {
  std::string text;
  for (const char c : value) {
    const bool is_plain = script::is_name_character(c) || c == '.' || c == '-' || c == '+';
    text += is_plain ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return text;
}

std::string folder_name(std::span<const Axis> axes, std::span<const std::string> values, std::size_t number) {
  constexpr std::size_t kLongest = 200;
  std::string name;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    name += fmt::format("{}{}={}", axis == 0 ? "" : "_", axes[axis].name, escaped(values[axis]));
  }
  return name.size() <= kLongest ? name : fmt::format("{}~{}", name.substr(0, kLongest), number);
}

}  // namespace

Axis parse_axis(std::string_view text) {
  try {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) throw Error("write a name and its values, as in T=0.5,0.6 or seed=1..32");
    const std::string_view name = text.substr(0, equals);
    if (name.empty() || !std::ranges::all_of(name, script::is_name_character)) {
      throw Error("the name must be of letters, digits and underscores");
    }
    return {std::string(name), parse_values(text.substr(equals + 1))};
  } catch (const Error& error) {
    throw Error(fmt::format("--vary {}: {}", io::excerpt(text), error.what()));
  }
}

std::vector<Combination> combine(std::span<const Axis> axes) {
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.name, &Axis::name) > 1) {
      throw Error(fmt::format("--vary names `{}` twice; give all its values in one list", axis.name));
    }
    count *= axis.values.size();
    if (count > kMostCombinations) refuse_size();
  }
  std::vector<Combination> combinations(count);
  for (std::size_t index = 0; index < count; ++index) {
    Combination& combination = combinations[index];
    std::size_t stride = count;
    for (const Axis& axis : axes) {
      stride /= axis.values.size();
      combination.values.push_back(axis.values[index / stride % axis.values.size()]);
    }
    combination.folder = folder_name(axes, combination.values, index + 1);
  }
  return combinations;
}

}  // namespace lockstep::sweep
