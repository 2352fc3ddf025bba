// The keywords of `dump image` and `dump movie`.
#include <algorithm>

#include "lockstep/script/pictures/image_style.hpp"

namespace lockstep::script {
namespace {

ViewNumber parse_view_number(Arguments& arguments, std::string_view what) {
  if (arguments.peek().starts_with("v_")) return {0, arguments.name(what).substr(2)};
  return {arguments.real(what)};
}

std::array<ViewNumber, 3> parse_view_vector(Arguments& arguments) {
  return {parse_view_number(arguments, "x"), parse_view_number(arguments, "y"), parse_view_number(arguments, "z")};
}

void parse_image_bonds(Arguments& arguments, ImageStyle& style) {
  using Source = ImageStyle::BondSource;
  const Names sources{"atom", "type", "none"};
  style.bond_color = static_cast<Source>(arguments.index_among("colour of bonds", sources));
  if (std::ranges::count(sources, arguments.peek()) > 0) {
    style.bond_width = static_cast<Source>(arguments.index_among("width of bonds", sources));
  } else {
    style.bond_width = Source::number;
    style.bond_diameter = arguments.positive("the width of bonds");
  }
}

void parse_image_size(Arguments& arguments, ImageStyle& style) {
  constexpr int kMostPixels = 8192;
  style.finish.width = static_cast<int>(arguments.integer("the width", 1, kMostPixels));
  style.finish.height = static_cast<int>(arguments.integer("the height", 1, kMostPixels));
}

/// A number that counts only after a `yes`.
double parse_if_wanted(Arguments& arguments, bool is_wanted, std::string_view what) {
  const double value = arguments.non_negative(what);
  return is_wanted ? value : 0;
}

void parse_image_axes(Arguments& arguments, ImageStyle& style) {
  style.axes_length = parse_if_wanted(arguments, arguments.yes_or_no("axes"), "the length of the axes");
  style.axes_thickness = arguments.non_negative("the thickness of the axes");
}

void parse_occlusion(Arguments& arguments, ImageStyle& style) {
  const bool is_wanted = arguments.yes_or_no("ssao");
  arguments.count("the seed", 0);
  style.finish.occlusion = static_cast<float>(std::min(parse_if_wanted(arguments, is_wanted, "the strength"), 1.0));
}

struct ImageKeyword {
  std::string_view name;
  void (*parse)(Arguments&, ImageStyle&);
  int words_to_pass = 0;  ///< if it has no parser
};

constexpr ImageKeyword kImageKeywords[] = {
    {"adiam", [](Arguments& words, ImageStyle& style) { style.atom_diameter = words.positive("the diameter"); }},
    {"atom", [](Arguments& words, ImageStyle& style) { style.with_atoms = words.yes_or_no("atom"); }},
    {"axes", parse_image_axes},
    {"bond", parse_image_bonds},
    {"box",
     [](Arguments& words, ImageStyle& style) {
       style.box_thickness = parse_if_wanted(words, words.yes_or_no("box"), "the thickness of the box's edges");
     }},
    {"center",
     [](Arguments& words, ImageStyle& style) {
       style.follows_box = words.one_of("kind of centre", {"s", "d"}) == "d";
       style.centre = parse_view_vector(words);
     }},
    {"fsaa", [](Arguments& words, ImageStyle& style) { style.finish.is_smooth = words.yes_or_no("fsaa"); }},
    {"shiny",
     [](Arguments& words, ImageStyle& style) {
       style.finish.gloss = static_cast<float>(std::min(words.non_negative("the shininess"), 1.0));
     }},
    {"size", parse_image_size},
    {"ssao", parse_occlusion},
    {"up", [](Arguments& words, ImageStyle& style) { style.up = parse_view_vector(words); }},
    {"view",
     [](Arguments& words, ImageStyle& style) {
       style.view = {parse_view_number(words, "the polar angle"), parse_view_number(words, "the azimuth")};
     }},
    {"zoom", [](Arguments& words, ImageStyle& style) { style.zoom = parse_view_number(words, "the zoom"); }},
    {"autobond", nullptr, 2},
    {"body", nullptr, 3},
    {"fix", nullptr, 4},
    {"grid", nullptr, 1},
    {"line", nullptr, 2},
    {"persp", nullptr, 1},
    {"subbox", nullptr, 2},
    {"tri", nullptr, 3},
};

}  // namespace

Names image_keywords() { return names_in(std::span(kImageKeywords)); }

void parse_image_keyword(Arguments& arguments, std::string_view keyword, ImageStyle& style) {
  const ImageKeyword& found = *std::ranges::find(kImageKeywords, keyword, &ImageKeyword::name);
  if (found.parse != nullptr) return found.parse(arguments, style);
  if (arguments.peek() != "no") style.warnings.push_back(passed_over(keyword));
  for (int word = 0; word < found.words_to_pass; ++word) arguments.word("an argument");
}

}  // namespace lockstep::script
