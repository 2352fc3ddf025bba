#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/picture/color_map.hpp"
#include "lockstep/picture/composition.hpp"
#include "lockstep/picture/movie.hpp"
#include "lockstep/script/arguments.hpp"

namespace lockstep::script {

/// A number of the camera, or the variable that gives it for each frame.
struct ViewNumber {
  double value = 0;
  std::string variable = {};
};

/// What has been set for some types. The others take the defaults in turn.
template <class Value>
struct ByType {
  std::vector<Value> defaults;
  std::map<int, Value> chosen = {};

  /// By type - 1.
  std::vector<Value> table(int types) const {
    std::vector<Value> values;
    for (int type = 1; type <= types; ++type)
      values.push_back(chosen.contains(type) ? chosen.at(type) : defaults[(type - 1) % defaults.size()]);
    return values;
  }
};

/// Where the colours or the diameters of the atoms come from.
struct AtomScale {
  enum class Source : std::uint8_t { type, element, values };

  Source source = Source::type;
  std::vector<double> values = {};  ///< one for each atom in the picture

  static Source source_of(std::string_view attribute);
};

/// What one picture shows.
struct Subject {
  const System& system;
  std::vector<std::size_t> members;
  AtomScale color;
  AtomScale diameter;
  std::vector<std::string> elements;  ///< by type - 1
  picture::Bounds framed;             ///< the box by which the camera is set
  std::function<double(const std::string& variable)> evaluate;
};

/// All that the keywords of `dump image` and of its `dump_modify` set, with LAMMPS's defaults.
struct ImageStyle {
  enum class BondSource : std::uint8_t { atom, type, none, number };

  ImageStyle();

  picture::Finish finish;
  std::optional<std::array<ViewNumber, 2>> view;  ///< the defaults of these two depend on the dimension
  std::optional<std::array<ViewNumber, 3>> up;
  std::array<ViewNumber, 3> centre{{{0.5}, {0.5}, {0.5}}};
  bool follows_box = false;
  ViewNumber zoom{1};
  bool fits_box = false;  ///< at zoom 1, in place of LAMMPS's wide margin

  bool with_atoms = true;
  std::optional<double> atom_diameter;
  ByType<picture::Color> atom_colors;
  ByType<double> atom_diameters{{1.0}};
  picture::ColorMap color_map;

  BondSource bond_color = BondSource::atom;
  BondSource bond_width = BondSource::number;
  double bond_diameter = 0.5;
  ByType<picture::Color> bond_colors;
  ByType<double> bond_diameters{{0.5}};

  double box_thickness = 0.02;  ///< this and the next are 0 for none
  double axes_length = 0;
  double axes_thickness = 0;
  picture::Color box_color = picture::rgb(0xffff00);

  std::map<std::string, picture::Color, std::less<>> own_colors;
  picture::Movie movie;

  /// Of keywords that were passed over, until someone shows them.
  std::vector<std::string> warnings;

  picture::Color color_named(std::string_view name) const;
  picture::Scene compose(Subject subject) const;
};

/// Those that follow `dump image`'s attributes, and those of `dump_modify`.
Names image_keywords();
Names look_keywords();

/// Reads the arguments of one of image_keywords().
void parse_image_keyword(Arguments& arguments, std::string_view keyword, ImageStyle& style);

using LookChange = std::function<void(ImageStyle&, const System&)>;

/// Reads the arguments of one of look_keywords().
LookChange parse_look_keyword(Arguments& arguments, std::string_view keyword);

/// The warning for a keyword that only changes the look, and is not drawn here.
std::string passed_over(std::string_view keyword);

}  // namespace lockstep::script
