#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/data_header.hpp"
#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/renumber.hpp"

namespace lockstep::io {
namespace {

using namespace std::string_view_literals;

/// Atom styles whose columns are those of none of ours.
constexpr std::array kOtherAtomStyles{"sphere"sv, "dipole"sv, "ellipsoid"sv, "hybrid"sv, "template"sv, "body"sv};

void check_atom_style_hint(std::string_view hint, AtomStyle style) {
  if (std::ranges::find(kOtherAtomStyles, hint) != kOtherAtomStyles.end()) {
    throw Error(fmt::format("these atoms are in style `{}`, which is not supported", hint));
  }
  const auto* const named = std::ranges::find(kAtomStyleNames, hint);
  if (named == kAtomStyleNames.end()) return;
  const auto theirs = static_cast<AtomStyle>(named - kAtomStyleNames.begin());
  if (has_molecules(theirs) == has_molecules(style) && has_charges(theirs) == has_charges(style)) return;
  throw Error(fmt::format("these atoms are in style `{0}`; put `atom_style {0}` before read_data", hint));
}

class DataReader {
 public:
  DataReader(const std::string& path, const DataReading& how, System& system)
      : lines_(path),
        how_(how),
        system_(system),
        atom_columns_(fmt::format("id {}type {}x y z [ix iy iz]", has_molecules(how.atom_style) ? "molecule " : "",
                                  has_charges(how.atom_style) ? "charge " : "")) {}

  std::vector<std::string> read() {
    try {
      check_units(lines_.title());
      header_ = read_data_header(lines_, how_);
      how_.adds ? check_types() : make_types();
      make_box();
      while (!lines_.words().empty()) read_section();
      for (const auto& [count, name] :
           {std::pair{header_.atoms, "Atoms"}, {header_.bonds, "Bonds"}, {header_.angles, "Angles"}}) {
        if (count > 0 && !seen_.contains(name)) throw Error(fmt::format("the file ends with no {} section", name));
      }
      shrink_box(system_);
      forget_removed_bonds(system_);
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      lines_.reader().fail(error.what());
    }
    return lines_.warnings();
  }

 private:
  void check_units(std::string_view title) {
    for (const Units& units : unit_systems()) {
      if (units.name == system_.units.name || !trimmed(title).ends_with(fmt::format("units = {}", units.name)))
        continue;
      lines_.warn(fmt::format("the file was written in {} units, and is read in {}", units.name, system_.units.name));
    }
  }

  void make_types() {
    system_.masses.assign(header_.types.atom + how_.extra_types.atom, 0);
    system_.bond_types = header_.types.bond + how_.extra_types.bond;
    system_.angle_types = header_.types.angle + how_.extra_types.angle;
  }

  void check_types() const {
    const auto check = [](std::string_view kind, int count, int offset, int room) {
      if (count == 0 || count + offset <= room) return;
      throw Error(
          fmt::format("this needs {0} {1} types, and the box has {2}; give the first read_data "
                      "`extra/{1}/types`, or create_box more types",
                      count + offset, kind, room));
    };
    check("atom", header_.types.atom, how_.type_offsets.atom, system_.atom_types());
    check("bond", header_.types.bond, how_.type_offsets.bond, system_.bond_types);
    check("angle", header_.types.angle, how_.type_offsets.angle, system_.angle_types);
  }

  double shifted(double coordinate, int axis) const { return how_.adds ? coordinate + how_.shift[axis] : coordinate; }

  void make_box() {
    Box& box = system_.box;
    for (int axis = 0; axis < 3; ++axis) {
      const double lo = shifted(header_.lo[axis], axis);
      const double hi = shifted(header_.hi[axis], axis);
      box.lo[axis] = how_.adds ? std::min(box.lo[axis], lo) : lo;
      box.hi[axis] = how_.adds ? std::max(box.hi[axis], hi) : hi;
    }
    open_box(box);
  }

  void read_section() {
    const std::string name = lines_.words_from(0);
    if (!seen_.insert(name).second) throw Error(fmt::format("this is a second {} section; keep one", excerpt(name)));
    const int types = header_.types.atom;
    if (name == "Atoms") return read_atoms();
    if (name == "Masses") return read_masses();
    if (name == "Pair Coeffs") return read_pair_coefficients(name, 1, types);
    if (name == "PairIJ Coeffs") return read_pair_coefficients(name, 2, types * (types + 1) / 2);
    if (name == "Bond Coeffs" || name == "Angle Coeffs") return read_bonded_coefficients(name);
    if (name == "Dihedral Coeffs") return lines_.read_rows(name, header_.dihedral_types, [] {});
    if (name == "Improper Coeffs") return lines_.read_rows(name, header_.improper_types, [] {});
    if (name != "Velocities" && name != "Bonds" && name != "Angles") {
      throw Error(
          fmt::format("section `{}` is not supported; the sections are Masses, Atoms, Velocities, Bonds, Angles, "
                      "Pair Coeffs, PairIJ Coeffs, Bond Coeffs and Angle Coeffs",
                      excerpt(name)));
    }
    if (!seen_.contains("Atoms") && (!how_.adds || header_.atoms > 0)) {
      throw Error(fmt::format("{} must come after the Atoms section", name));
    }
    if (name == "Velocities") return read_velocities();
    name == "Bonds" ? read_bonds() : read_angles();
  }

  /// A number of the file, which with the offset lies from 1 + offset to `most`.
  int offset_number(std::size_t column, std::string_view what, int offset, std::int64_t most) const {
    return lines_.whole(column, what, 1, most - offset) + offset;
  }

  int declared_atom_type(std::size_t column) const {
    return lines_.whole(column, "the atom type", 1, header_.types.atom) + how_.type_offsets.atom;
  }

  void read_masses() {
    std::set<int> given;
    lines_.read_rows("Masses", header_.types.atom, [&] {
      lines_.require_columns(2, "type mass");
      const int type = declared_atom_type(0);
      if (!given.insert(type).second) throw Error("this type has a mass already");
      system_.masses[type - 1] = lines_.real(1, "the mass");
      if (system_.masses[type - 1] <= 0) throw Error("the mass must be positive");
    });
  }

  void place(Atom& atom) {
    for (int axis = 0; axis < 3; ++axis) {
      if (system_.box.is_periodic(axis) || std::exchange(atom.image[axis], 0) == 0) continue;
      lines_.warn("image flags along an axis that is not periodic are read as 0");
    }
    system_.box.wrap(atom.position, atom.image);
    if (system_.box.has_lost(atom.position)) {
      throw Error("this atom lies beyond a fixed face of the box; widen the box, or change `boundary`");
    }
  }

  Atom atom_from_row() {
    constexpr std::int64_t kLargestImage = 1'000'000'000;
    const bool with_molecule = has_molecules(how_.atom_style);
    const bool with_charge = has_charges(how_.atom_style);
    const std::size_t type_column = with_molecule ? 2 : 1;
    const std::size_t first_coordinate = type_column + (with_charge ? 2 : 1);
    const bool with_image = lines_.words().size() == first_coordinate + 6;
    if (!with_image) lines_.require_columns(first_coordinate + 3, atom_columns_);
    Atom atom{.id = offset_number(0, "the atom id", how_.id_offset, kLargestAtomId), .groups = how_.groups};
    if (with_molecule) {
      atom.molecule = lines_.whole(1, "the molecule", 0, kLargestAtomId - how_.molecule_offset) + how_.molecule_offset;
    }
    atom.type = offset_number(type_column, "the atom type", how_.type_offsets.atom, system_.atom_types());
    if (with_charge) atom.charge = lines_.real(type_column + 1, "the charge");
    for (int axis = 0; axis < 3; ++axis) {
      atom.position[axis] = shifted(lines_.real(first_coordinate + axis, "a coordinate"), axis);
      if (!with_image) continue;
      atom.image[axis] = lines_.whole(first_coordinate + 3 + axis, "an image flag", -kLargestImage, kLargestImage);
    }
    place(atom);
    return atom;
  }

  void read_atoms() {
    check_atom_style_hint(lines_.style_hint(), how_.atom_style);
    require_room_for_atoms(static_cast<double>(std::ssize(system_.atoms) + header_.atoms));
    Atoms atoms;
    std::vector<std::pair<AtomId, std::size_t>> lines_by_id;
    std::size_t columns = 0;
    atoms.reserve(system_.atoms.size() + header_.atoms);
    atoms.assign(system_.atoms.begin(), system_.atoms.end());
    lines_by_id.reserve(header_.atoms);
    lines_.read_rows("Atoms", header_.atoms, [&] {
      const AtomId id = atoms.emplace_back(atom_from_row()).id;
      if (find_atom(system_.atoms, id)) throw Error(fmt::format("there is an atom {} already; use `add append`", id));
      lines_by_id.emplace_back(id, lines_.reader().line_number());
      if (columns != 0 && columns != lines_.words().size())
        throw Error("some atoms have image flags and some have none");
      columns = lines_.words().size();
    });

    if (!std::ranges::is_sorted(lines_by_id)) std::ranges::sort(lines_by_id);
    const auto twice = std::ranges::adjacent_find(lines_by_id, {}, &std::pair<AtomId, std::size_t>::first);
    if (twice != lines_by_id.end()) {
      throw PlacedError(fmt::format("{}:{}: atom id {} is used on line {} too; give each atom its own",
                                    lines_.reader().name(), twice[1].second, twice->first - how_.id_offset,
                                    twice->second));
    }
    system_.atoms = std::move(atoms);
    sort_atoms(system_);
  }

  Atom& atom_in_column(std::size_t column) const {
    const AtomId id = offset_number(column, "the atom id", how_.id_offset, kLargestAtomId);
    if (const auto index = find_atom(system_.atoms, id)) return system_.atoms[*index];
    throw Error(fmt::format("there is no atom {} in the Atoms section", id - how_.id_offset));
  }

  void read_velocities() {
    std::vector<bool> given(system_.atoms.size());
    lines_.read_rows("Velocities", header_.atoms, [&] {
      lines_.require_columns(4, "id vx vy vz");
      Atom& atom = atom_in_column(0);
      auto is_given = given[&atom - system_.atoms.data()];
      if (is_given) throw Error("this atom has a velocity already");
      is_given = true;
      for (int axis = 0; axis < 3; ++axis) atom.velocity[axis] = lines_.real(1 + axis, "a velocity");
      if (system_.box.dimension == 3 || std::exchange(atom.velocity[2], 0) == 0) return;
      lines_.warn("in two dimensions, every velocity along z is read as 0");
    });
  }

  void check_row_id(std::string_view what) const {
    to_integer(lines_.words()[0], what, 0, std::numeric_limits<std::int64_t>::max());
  }

  void read_bonds() {
    lines_.read_rows("Bonds", header_.bonds, [&] {
      lines_.require_columns(4, "id type atom atom");
      check_row_id("the bond id");
      const Bond bond{offset_number(1, "the bond type", how_.type_offsets.bond, system_.bond_types),
                      atom_in_column(2).id, atom_in_column(3).id};
      if (bond.first == bond.second) throw Error("a bond must join two different atoms");
      system_.bonds.push_back(bond);
    });
  }

  void read_angles() {
    lines_.read_rows("Angles", header_.angles, [&] {
      lines_.require_columns(5, "id type atom atom atom");
      check_row_id("the angle id");
      const Angle angle{offset_number(1, "the angle type", how_.type_offsets.angle, system_.angle_types),
                        atom_in_column(2).id, atom_in_column(3).id, atom_in_column(4).id};
      if (angle.first == angle.vertex || angle.vertex == angle.last || angle.first == angle.last) {
        throw Error("an angle must join three different atoms");
      }
      system_.angles.push_back(angle);
    });
  }

  std::vector<double> numbers_from(std::size_t first, std::size_t left_out = 0) const {
    std::vector<double> numbers;
    for (std::size_t i = first; i + left_out < lines_.words().size(); ++i)
      numbers.push_back(lines_.real(i, "a coefficient"));
    return numbers;
  }

  void check_style_hint(std::string_view style) {
    const std::string_view hint = lines_.style_hint();
    if (hint.empty() || style.empty() || hint == style) return;
    lines_.warn(fmt::format("coefficients marked `{}` are read as those of style {}", excerpt(hint), style));
  }

  void read_pair_coefficients(std::string_view section, std::size_t type_columns, int rows) {
    if (!how_.pair_coefficients) return lines_.read_rows(section, rows, [] {});
    PairField& field = system_.force_field.pair;
    check_style_hint(field.style);
    lines_.read_rows(section, rows, [&] {
      if (lines_.words().size() < type_columns) throw Error("a row of PairIJ Coeffs starts with two atom types");
      const int i = declared_atom_type(0);
      const int j = declared_atom_type(type_columns - 1);
      const std::string_view last_word = is_pair_switch(lines_.words().back()) ? lines_.words().back() : "";
      field.coefficients[std::minmax(i, j)] =
          pair_coefficients_from(field, numbers_from(type_columns, last_word.empty() ? 0 : 1), last_word);
    });
  }

  void read_bonded_coefficients(std::string_view section) {
    const bool of_bonds = section == "Bond Coeffs";
    const auto kind = of_bonds ? &TypeCounts::bond : &TypeCounts::angle;
    const int rows = header_.types.*kind;
    if (!(of_bonds ? how_.bond_coefficients : how_.angle_coefficients)) return lines_.read_rows(section, rows, [] {});
    BondField& field = of_bonds ? system_.force_field.bond : system_.force_field.angle;
    check_style_hint(field.style);
    lines_.read_rows(section, rows, [&] {
      const int type = lines_.whole(0, of_bonds ? "the bond type" : "the angle type", 1, rows);
      const int own = type + how_.type_offsets.*kind;
      const std::vector<std::string> words(lines_.words().begin() + 1, lines_.words().end());
      set_link_coefficients(of_bonds ? LinkKind::bond : LinkKind::angle, field, own, own, words);
    });
  }

  DataLines lines_;
  const DataReading& how_;
  System& system_;
  std::string atom_columns_;
  DataHeader header_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<std::string> read_data(const std::string& path, const DataReading& how, System& system) {
  return DataReader(path, how, system).read();
}

}  // namespace lockstep::io
