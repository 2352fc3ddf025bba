// The keywords of `dump_modify` for pictures. Colours are looked up late, since `color` can define them.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "lockstep/io/text.hpp"
#include "lockstep/script/pictures/image_style.hpp"

namespace lockstep::script {
namespace {

using picture::Color;
using picture::ColorMap;

constexpr double kEndOfRange = std::numeric_limits<double>::infinity();

std::pair<int, int> types_in(const TypeRange& range, const System& system, std::string_view keyword) {
  return keyword.starts_with('a') ? range.within(system.atom_types(), "atom type")
                                  : range.within(system.bond_types, "bond type");
}

/// Colours such as `red/green` go to the types in turn.
LookChange parse_type_colors(Arguments& arguments, std::string_view keyword) {
  const TypeRange range = arguments.type_range("the types");
  return [range, keyword, list = arguments.word("the colour")](ImageStyle& style, const System& system) {
    std::vector<Color> colors;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = list.find('/', start);
      colors.push_back(style.color_named(list.substr(start, end - start)));
    }
    const auto [first, last] = types_in(range, system, keyword);
    for (int type = first; type <= last; ++type)
      (keyword == "acolor" ? style.atom_colors : style.bond_colors).chosen[type] =
          colors[(type - first) % colors.size()];
  };
}

LookChange parse_type_diameter(Arguments& arguments, std::string_view keyword) {
  const TypeRange range = arguments.type_range("the types");
  return [range, keyword, diameter = arguments.positive("the diameter")](ImageStyle& style, const System& system) {
    const auto [first, last] = types_in(range, system, keyword);
    for (int type = first; type <= last; ++type)
      (keyword == "adiam" ? style.atom_diameters : style.bond_diameters).chosen[type] = diameter;
  };
}

double parse_map_value(Arguments& arguments) {
  if (arguments.accept("min")) return -kEndOfRange;
  return arguments.accept("max") ? kEndOfRange : arguments.real("the value, if not min or max,");
}

void check_entries(const ColorMap& map) {
  const std::vector<ColorMap::Entry>& entries = map.entries;
  if (map.low && map.high && *map.low >= *map.high) throw Error("the range of a colour map must ascend");
  if (map.style == ColorMap::Style::continuous &&
      (entries.front().from != -kEndOfRange || entries.back().from != kEndOfRange ||
       std::ranges::adjacent_find(entries, std::greater_equal(), &ColorMap::Entry::from) != entries.end())) {
    throw Error("the values of a continuous colour map must ascend from `min` to `max`");
  }
  if (map.style == ColorMap::Style::discrete &&
      (entries.back().from != -kEndOfRange || entries.back().to != kEndOfRange)) {
    throw Error("the last entry of a discrete colour map must be for `min max`");
  }
}

LookChange parse_color_map(Arguments& arguments, std::string_view /*keyword*/) {
  ColorMap map;
  if (!arguments.accept("min")) map.low = arguments.real("the lower end, if not min,");
  if (!arguments.accept("max")) map.high = arguments.real("the upper end, if not max,");
  const std::size_t kind = arguments.index_among("style of colour map", {"ca", "cf", "da", "df", "sa", "sf"});
  map.style = static_cast<ColorMap::Style>(kind / 2);
  map.is_fractional = kind % 2 == 1;
  const bool is_sequential = map.style == ColorMap::Style::sequential;
  map.bin_width = is_sequential ? arguments.positive("the width of a bin") : arguments.real("the width of a bin");
  if (arguments.peek().find(kSomeNumber) != std::string_view::npos) throw NotKnownYet();
  std::vector<std::string> colors;
  for (int left = arguments.count("the number of entries"); left > 0; --left) {
    ColorMap::Entry& entry = map.entries.emplace_back();
    if (!is_sequential) entry.from = parse_map_value(arguments);
    if (map.style == ColorMap::Style::discrete) entry.to = parse_map_value(arguments);
    colors.push_back(arguments.word("the colour"));
  }
  check_entries(map);
  return [=](ImageStyle& style, const System& /*system*/) {
    ColorMap named = map;
    for (std::size_t entry = 0; entry < colors.size(); ++entry)
      named.entries[entry].color = style.color_named(colors[entry]);
    style.color_map = std::move(named);
  };
}

LookChange parse_one_color(Arguments& arguments, std::string_view keyword) {
  return [keyword, name = arguments.word("the colour")](ImageStyle& style, const System& /*system*/) {
    (keyword == "backcolor" ? style.finish.background : style.box_color) = style.color_named(name);
  };
}

LookChange parse_new_color(Arguments& arguments, std::string_view /*keyword*/) {
  const std::string name = arguments.word("the colour's name");
  const auto part = [&](std::string_view what) {
    const double share = arguments.non_negative(what);
    if (share > 1) throw Error(fmt::format("{} must be between 0 and 1, and is {}", what, share));
    return static_cast<float>(share);
  };
  const Color color{part("its red"), part("its green"), part("its blue")};
  return [=](ImageStyle& style, const System& /*system*/) { style.own_colors[name] = color; };
}

LookChange parse_frame_rate(Arguments& arguments, std::string_view /*keyword*/) {
  return [rate = arguments.positive("the frames a second")](ImageStyle& style, const System& /*system*/) {
    style.movie.frames_per_second = rate;
  };
}

LookChange parse_bit_rate(Arguments& arguments, std::string_view /*keyword*/) {
  return [rate = arguments.count("the kilobits a second")](ImageStyle& style, const System& /*system*/) {
    style.movie.kilobits_per_second = rate;
  };
}

LookChange warn_only(std::string_view keyword) {
  return [=](ImageStyle& style, const System& /*system*/) { style.warnings.push_back(passed_over(keyword)); };
}

template <int Words>
LookChange pass_over(Arguments& arguments, std::string_view keyword) {
  for (int word = 0; word < Words; ++word) arguments.word("an argument");
  return warn_only(keyword);
}

LookChange pass_over_map(Arguments& arguments, std::string_view keyword) {
  parse_color_map(arguments, keyword);
  return warn_only(keyword);
}

struct LookKeyword {
  std::string_view name;
  LookChange (*parse)(Arguments&, std::string_view keyword);
};

constexpr LookKeyword kLookKeywords[] = {
    {"acolor", parse_type_colors},   {"adiam", parse_type_diameter}, {"amap", parse_color_map},
    {"backcolor", parse_one_color},  {"bcolor", parse_type_colors},  {"bdiam", parse_type_diameter},
    {"bitrate", parse_bit_rate},     {"boxcolor", parse_one_color},  {"color", parse_new_color},
    {"framerate", parse_frame_rate}, {"atrans", pass_over<2>},       {"axestrans", pass_over<1>},
    {"backcolor2", pass_over<1>},    {"boxtrans", pass_over<1>},     {"btrans", pass_over<2>},
    {"gmap", pass_over_map},
};

}  // namespace

Names look_keywords() { return names_in(std::span(kLookKeywords)); }

LookChange parse_look_keyword(Arguments& arguments, std::string_view keyword) {
  const LookKeyword& found = *std::ranges::find(kLookKeywords, keyword, &LookKeyword::name);
  return found.parse(arguments, found.name);
}

}  // namespace lockstep::script
