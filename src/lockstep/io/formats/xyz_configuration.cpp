#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "lockstep/io/formats/elements.hpp"
#include "lockstep/io/formats/extxyz.hpp"
#include "lockstep/io/formats/readers.hpp"
#include "lockstep/io/formats/xyz_comment.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

template <class Parse>
auto at_present_line(const LineReader& lines, const Parse& parse) {
  try {
    return parse();
  } catch (const Error& error) {
    lines.fail(error.what());
  }
}

/// The number of atoms that begins the next frame, or nothing at the end.
std::optional<std::int64_t> next_xyz_count(LineReader& lines) {
  while (const std::optional<std::string_view> line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    return at_present_line(lines, [&] {
      return to_integer(trimmed(*line), "the number of atoms that begins a frame", 0, kLargestAtomId);
    });
  }
  return std::nullopt;
}

/// Row 0 is the comment. Blank lines among the atoms are passed over.
std::string_view next_xyz_line(LineReader& lines, std::int64_t row, std::int64_t count) {
  while (const std::optional<std::string_view> line = lines.next()) {
    if (row == 0 || !trimmed(*line).empty()) return *line;
  }
  lines.fail(fmt::format("the file ends after {} of the frame's {} atoms", std::max<std::int64_t>(row - 1, 0), count));
}

bool skip_xyz_frame(LineReader& lines) {
  const std::optional<std::int64_t> count = next_xyz_count(lines);
  for (std::int64_t row = 0; count && row <= *count; ++row) next_xyz_line(lines, row, *count);
  return count.has_value();
}

/// Turns rows into atoms.
class XyzRows {
 public:
  XyzRows(const XyzComment& comment, const ConfigurationReading& how, Configuration& configuration)
      : comment_(comment), configuration_(configuration) {
    if (!position_) throw Error("Properties has no pos:R:3");
    std::vector<std::string> unread;
    for (const XyzColumns& property : comment.properties) {
      if (!asked_.contains(property.first)) unread.push_back(property.name);
    }
    warn_of_unread("columns", unread, configuration);
    if (velocity_) momentum_.reset();
    const Units units = chosen_units(momentum_ && comment.units.empty() ? "metal" : comment.units, how);
    configuration.system.units = units;
    if (!momentum_) return;
    if (units.name != "metal" && units.name != "real") {
      throw Error("momenta are in the units of ASE, which can be read in units metal or real");
    }
    speed_unit_ = (units.name == "real" ? 1e-3 : 1) / std::sqrt(chosen_units("metal", {}).energy_per_mv2);
    configuration.warnings.push_back(fmt::format("the momenta of ASE are read as velocities in units {}", units.name));
  }

  void add(std::string_view line) {
    constexpr std::int64_t kLargestImage = 1'000'000'000;
    split_words(line, words_);
    const std::size_t width = comment_.properties.back().first + comment_.properties.back().count;
    if (words_.size() < width || (comment_.states_properties && words_.size() > width)) {
      throw Error(fmt::format("this row has {} values for {} columns", words_.size(), width));
    }
    Atoms& atoms = configuration_.system.atoms;
    Atom atom{.id = id_ ? whole(*id_, "the id", 1, kLargestAtomId) : static_cast<AtomId>(atoms.size() + 1)};
    atom.type = read_type();
    atom.position = vector(*position_, "a coordinate");
    if (velocity_) atom.velocity = vector(*velocity_, "a velocity");
    if (molecule_) atom.molecule = whole(*molecule_, "the molecule", 0, kLargestAtomId);
    if (charge_) atom.charge = to_real(words_[*charge_], "the charge");
    if (radius_) bodies_.diameters.push_back(2 * to_real(words_[*radius_], "the radius"));
    for (int axis = 0; axis < 3 && image_; ++axis) {
      atom.image[axis] = whole(*image_ + axis, "an image flag", -kLargestImage, kLargestImage);
    }
    std::optional<double> mass = species_ ? atomic_weight(words_[*species_]) : std::nullopt;
    if (mass_) mass = to_real(words_[*mass_], "the mass");
    if (mass && !(*mass > 0)) throw Error("the mass must be positive");
    if (mass) bodies_.masses.push_back(*mass);
    if (momentum_) {
      if (!mass) throw Error("this atom has momenta, but neither a mass nor a chemical symbol");
      atom.velocity = vector(*momentum_, "a momentum");
      for (double& component : atom.velocity.component) component *= speed_unit_ / *mass;
    }
    atoms.push_back(atom);
  }

  AtomBodies finish() {
    const std::size_t count = configuration_.system.atoms.size();
    if (!bodies_.masses.empty() && bodies_.masses.size() < count) {
      configuration_.warnings.emplace_back("some species are no chemical symbols, so no type gets a mass");
      bodies_.masses.clear();
    }
    const auto says_nothing = [](const auto& entry) {
      return entry.second == kNoSpecies || entry.second == std::to_string(entry.first);
    };
    if (std::ranges::all_of(names_, says_nothing)) return std::move(bodies_);
    for (int type = 1; type <= names_.rbegin()->first; ++type) {
      configuration_.type_names.push_back(names_.contains(type) ? names_[type] : std::to_string(type));
    }
    return std::move(bodies_);
  }

 private:
  using Column = std::optional<std::size_t>;

  Column find(std::initializer_list<std::string_view> names, std::size_t count) {
    for (const std::string_view name : names) {
      const auto found = std::ranges::find(comment_.properties, name, &XyzColumns::name);
      if (found == comment_.properties.end()) continue;
      if (found->count != count)
        throw Error(fmt::format("`{}` must have {} columns, not {}", name, count, found->count));
      asked_.insert(found->first);
      return found->first;
    }
    return std::nullopt;
  }

  int whole(std::size_t column, std::string_view what, std::int64_t least, std::int64_t most) const {
    return static_cast<int>(to_integer(words_[column], what, least, most));
  }

  Vec3<double> vector(std::size_t first, std::string_view what) const {
    return comment_.turned(
        {to_real(words_[first], what), to_real(words_[first + 1], what), to_real(words_[first + 2], what)});
  }

  /// Without a column of types, species that are numbers are the types, and others count as they first appear.
  int read_type() {
    const Column named = type_name_ ? type_name_ : species_;
    const std::string name(named ? words_[*named] : kNoSpecies);
    if (names_.empty()) are_names_numbers_ = named && parse_integer(name);
    int type = 0;
    if (type_ || are_names_numbers_) {
      type = whole(type_ ? *type_ : named.value_or(0), "the atom type", 1, kMostAtomTypes);
    } else {
      type = types_.try_emplace(name, static_cast<int>(types_.size()) + 1).first->second;
      if (type > kMostAtomTypes) throw Error(fmt::format("there are more than {} species", kMostAtomTypes));
    }
    if (names_.try_emplace(type, name).first->second != name) {
      throw Error(
          fmt::format("an earlier atom of type {} is `{}`; give each species a type", type, excerpt(names_[type])));
    }
    return type;
  }

  const XyzComment& comment_;
  Configuration& configuration_;
  std::set<std::size_t> asked_;
  Column species_ = find({"species", "element"}, 1);
  Column position_ = find({"pos", "positions"}, 3);
  Column velocity_ = find({"vel", "velo", "velocities"}, 3);
  Column momentum_ = find({"momenta"}, 3);
  Column id_ = find({"id"}, 1);
  Column type_ = find({"type"}, 1);
  Column type_name_ = find({"type_name"}, 1);
  Column image_ = find({"image"}, 3);
  Column mass_ = find({"masses", "mass"}, 1);
  Column molecule_ = find({"molecule", "mol", "mol-id"}, 1);
  Column charge_ = find({"initial_charges", "charge", "charges"}, 1);
  Column radius_ = find({"radius"}, 1);
  double speed_unit_ = 1;

  std::vector<std::string_view> words_;
  std::map<std::string, int> types_;
  std::map<int, std::string> names_;
  bool are_names_numbers_ = false;
  AtomBodies bodies_;
};

}  // namespace

Configuration read_extxyz_configuration(const std::string& path, const ConfigurationReading& how) {
  std::int64_t frames = 0;
  for (LineReader survey(path); (how.frame < 0 || frames <= how.frame) && skip_xyz_frame(survey);) ++frames;
  Configuration configuration;
  const std::int64_t chosen = chosen_frame(path, frames, how, configuration);
  LineReader lines(path);
  for (std::int64_t passed = 0; passed < chosen; ++passed) skip_xyz_frame(lines);
  const std::int64_t count = next_xyz_count(lines).value_or(0);
  at_present_line(lines, [&] { require_room_for_atoms(static_cast<double>(count)); });
  const std::string_view second_line = next_xyz_line(lines, 0, count);
  const XyzComment comment = at_present_line(lines, [&] { return XyzComment(second_line); });
  XyzRows rows = at_present_line(lines, [&] { return XyzRows(comment, how, configuration); });
  for (std::int64_t row = 1; row <= count; ++row) {
    const std::string_view line = next_xyz_line(lines, row, count);
    at_present_line(lines, [&] { rows.add(line); });
  }
  configuration.step = comment.step;
  configuration.system.box = comment.box;
  if (!comment.has_lattice) configuration.warnings.emplace_back("the file has no Lattice, so its box is not periodic");
  if (comment.axes) configuration.warnings.emplace_back("all is turned so that the first edge of the box lies along x");
  assemble(path, rows.finish(), how, configuration);
  return configuration;
}

}  // namespace lockstep::io
