#include "lockstep/picture/color_map.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::picture {
namespace {

Color between(const Color& a, const Color& b, double share) {
  const auto mix = [share](float from, float to) { return static_cast<float>(from + share * (to - from)); };
  return {mix(a.red, b.red), mix(a.green, b.green), mix(a.blue, b.blue)};
}

/// `value` lies between `first` and `last`, which are the range in the entries' units.
Color color_in(const ColorMap& map, double value, double first, double last) {
  const std::vector<ColorMap::Entry>& entries = map.entries;
  if (map.style == ColorMap::Style::sequential) {
    const double bin = std::fmod(std::floor((value - first) / map.bin_width), static_cast<double>(entries.size()));
    return entries[bin > 0 ? static_cast<std::size_t>(bin) : 0].color;
  }
  if (map.style == ColorMap::Style::discrete) {
    const auto holds = [value](const ColorMap::Entry& entry) { return entry.from <= value && value <= entry.to; };
    return std::find_if(entries.begin(), entries.end() - 1, holds)->color;
  }
  const auto above = std::find_if(entries.begin() + 1, entries.end() - 1,
                                  [value](const ColorMap::Entry& entry) { return value <= entry.from; });
  const ColorMap::Entry& below = *(above - 1);
  const double from = std::isinf(below.from) ? first : below.from;
  const double to = std::isinf(above->from) ? last : above->from;
  return between(below.color, above->color, to > from ? (value - from) / (to - from) : 0);
}

}  // namespace

ColorMap ColorMap::through(std::span<const Color> colors) {
  ColorMap map;
  for (const Color& color : colors) {
    map.entries.push_back({static_cast<double>(map.entries.size()) / static_cast<double>(colors.size() - 1), 0, color});
  }
  return map;
}

std::vector<Color> ColorMap::colors_of(std::span<const double> values) const {
  if (values.empty()) return {};
  const double first = low.value_or(std::ranges::min(values));
  const double last = std::max(first, high.value_or(std::ranges::max(values)));
  std::vector<Color> colors(values.size());
  std::ranges::transform(values, colors.begin(), [&](double value) {
    value = std::clamp(value, first, last);
    if (!is_fractional) return color_in(*this, value, first, last);
    return color_in(*this, last > first ? (value - first) / (last - first) : 0, 0, 1);
  });
  return colors;
}

}  // namespace lockstep::picture
