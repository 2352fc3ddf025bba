#include "lockstep/script/pictures/image_style.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lockstep::script {
namespace {

using picture::Color;
using picture::rgb;

template <class Value, class OfElement>
std::vector<Value> by_atom(const Subject& subject, const AtomScale& scale, const ByType<Value>& by_type,
                           const OfElement& of_element) {
  std::vector<Value> table = by_type.table(subject.system.atom_types());
  for (std::size_t type = 0; scale.source == AtomScale::Source::element && type < table.size(); ++type) {
    if (const auto element = picture::find_element(subject.elements.at(type))) table[type] = of_element(*element);
  }
  std::vector<Value> values(subject.members.size());
  std::ranges::transform(subject.members, values.begin(),
                         [&](std::size_t index) { return table[subject.system.atoms[index].type - 1]; });
  return values;
}

picture::ShownAtoms shown_atoms(const ImageStyle& style, Subject& subject) {
  using Element = picture::ElementLook;
  picture::ShownAtoms shown;
  shown.colors = subject.color.source == AtomScale::Source::values
                     ? style.color_map.colors_of(subject.color.values)
                     : by_atom(subject, subject.color, style.atom_colors, [](Element one) { return rgb(one.digits); });
  shown.diameters =
      subject.diameter.source == AtomScale::Source::values
          ? std::move(subject.diameter.values)
          : by_atom(subject, subject.diameter, style.atom_diameters, [](Element one) { return one.diameter; });
  if (style.atom_diameter) std::ranges::fill(shown.diameters, *style.atom_diameter);
  shown.indices = std::move(subject.members);
  return shown;
}

picture::BondLook bond_look(const ImageStyle& style, int types) {
  using enum ImageStyle::BondSource;
  picture::BondLook look;
  if (style.bond_color == type) look.colors = style.bond_colors.table(types);
  if (style.bond_width == type) look.diameters = style.bond_diameters.table(types);
  if (style.bond_width == number) look.diameters.assign(types, style.bond_diameter);
  return look;
}

/// `room` is what a box that is fitted needs around it.
picture::Camera aim(const ImageStyle& style, const Subject& subject, double room) {
  using Angles = std::array<ViewNumber, 2>;
  using Direction = std::array<ViewNumber, 3>;
  const auto read = [&](const ViewNumber& number) {
    return number.variable.empty() ? number.value : subject.evaluate(number.variable);
  };
  const bool is_flat = subject.system.box.dimension == 2;
  const Angles view = style.view.value_or(is_flat ? Angles{} : Angles{{{60}, {30}}});
  const Direction up = style.up.value_or(is_flat ? Direction{{{0}, {1}, {0}}} : Direction{{{0}, {0}, {1}}});
  picture::Camera camera(read(view[0]), read(view[1]), {read(up[0]), read(up[1]), read(up[2])});
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = subject.framed.hi[axis] - subject.framed.lo[axis];
    camera.centre[axis] = subject.framed.lo[axis] + read(style.centre[axis]) * length;
    longest = std::max(longest, length);
  }
  const double zoom = read(style.zoom);
  if (!(zoom > 0)) throw Error(fmt::format("the zoom of a picture must be positive, and is {}", zoom));
  camera.height = (style.fits_box ? height_to_fit(camera, style.finish, subject.system.box, room) : 2 * longest) / zoom;
  return camera;
}

}  // namespace

AtomScale::Source AtomScale::source_of(std::string_view attribute) {
  if (attribute == "element") return Source::element;
  return attribute == "type" ? Source::type : Source::values;
}

ImageStyle::ImageStyle()
    : atom_colors{{rgb(0xff0000), rgb(0x008000), rgb(0x0000ff), rgb(0xffff00), rgb(0x00ffff), rgb(0x00ffff)}},
      color_map(picture::ColorMap::through(std::array{rgb(0x0000ff), rgb(0xff0000)})),
      bond_colors(atom_colors) {}

Color ImageStyle::color_named(std::string_view name) const {
  if (const auto own = own_colors.find(name); own != own_colors.end()) return own->second;
  const auto known = picture::named_colors();
  const auto found = std::ranges::find(known, name, &picture::NamedColor::name);
  if (found == known.end()) throw Error(undefined("colour", name, names_in(known)));
  return rgb(found->digits);
}

picture::Scene ImageStyle::compose(Subject subject) const {
  const System& system = subject.system;
  const picture::ShownAtoms shown = shown_atoms(*this, subject);
  const double widest = shown.diameters.empty() ? 0 : std::ranges::max(shown.diameters);
  picture::Scene scene(aim(*this, subject, std::max(widest, 0.0) / 2), finish);
  const bool with_bonds = !system.bonds.empty() && bond_color != BondSource::none && bond_width != BondSource::none;
  scene.reserve(shown.indices.size() + (with_bonds ? 3 * system.bonds.size() : 0) + 64);
  if (with_atoms) add_atoms(scene, system, shown);
  if (with_bonds) add_bonds(scene, system, shown, bond_look(*this, system.bond_types), !with_atoms);
  add_box(scene, system.box, box_thickness, box_color);
  if (axes_length > 0) add_axes(scene, system.box, axes_length, axes_thickness);
  return scene;
}

std::string passed_over(std::string_view keyword) {
  return fmt::format("pictures are drawn without `{}`, which is not supported and only changes their look", keyword);
}

}  // namespace lockstep::script
