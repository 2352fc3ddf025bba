#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/data_header.hpp"
#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/io/potentials/pair_lines.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/renumber.hpp"
#include "lockstep/model/spheres.hpp"

namespace lockstep::io {
namespace {

using namespace std::string_view_literals;

/// Atom styles whose columns are those of none of ours.
constexpr std::array kOtherAtomStyles{"dipole"sv, "ellipsoid"sv, "hybrid"sv, "template"sv, "body"sv};

std::string columns_of(AtomStyle style) {
  return fmt::format("id {}type {}{}x y z [ix iy iz]", has_molecules(style) ? "molecule " : "",
                     has_charges(style) ? "charge " : "", style == AtomStyle::sphere ? "diameter density " : "");
}

void check_atom_style_hint(std::string_view hint, AtomStyle style) {
  if (std::ranges::find(kOtherAtomStyles, hint) != kOtherAtomStyles.end()) {
    throw Error(fmt::format("these atoms are in style `{}`, which is not supported", hint));
  }
  const auto* const named = std::ranges::find(kAtomStyleNames, hint);
  if (named == kAtomStyleNames.end()) return;
  const auto theirs = static_cast<AtomStyle>(named - kAtomStyleNames.begin());
  if (columns_of(theirs) == columns_of(style)) return;
  throw Error(fmt::format("these atoms are in style `{0}`; put `atom_style {0}` before read_data", hint));
}

class DataReader {
 public:
  DataReader(const std::string& path, const DataReading& how, System& system)
      : lines_(path),
        how_(how),
        system_(system),
        atom_columns_(columns_of(how.atom_style)),
        ids_(IdIndex::of(system.atoms)) {}

  std::vector<std::string> read() {
    try {
      check_units(lines_.title());
      header_ = read_data_header(lines_, how_);
      how_.adds ? check_types() : make_types();
      make_box();
      while (!lines_.words().empty()) {
        if (how_.stops_at_atoms && lines_.words()[0] == "Atoms") return lines_.warnings();
        read_section();
      }
      require_section("Atoms", header_.atoms);
      for (const LinkKind kind : kLinkKinds) require_section(capitalised_name_of(kind) + 's', header_.links_of(kind));
      settle_masses(system_);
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

  void require_section(const std::string& name, std::int64_t rows) const {
    if (rows > 0 && !seen_.contains(name)) throw Error(fmt::format("the file ends with no {} section", name));
  }

  void make_types() {
    TypeCounts types = header_.types;
    types.atom += how_.extra_types.atom;
    for (const LinkKind kind : kLinkKinds) types.of(kind) += how_.extra_types.of(kind);
    set_types(system_, types, how_.atom_style);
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
    for (const LinkKind kind : kLinkKinds)
      check(name_of(kind), header_.types.of(kind), how_.type_offsets.of(kind), system_.types_of(kind));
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
    if (!how_.adds) {
      box.is_triclinic = header_.tilt.has_value();
      box.tilt = header_.tilt.value_or(Vec3<double>{});
    }
    for (int which = 0; which < 3; ++which) {
      const double tilt = header_.tilt ? (*header_.tilt)[which] : 0;
      if (tilt == box.tilt[which]) continue;
      throw Error(fmt::format("the file's tilt {} is {}, and that of the box is {}; they must be the same",
                              kTiltNames[which], tilt, box.tilt[which]));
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
    if (name == "Velocities") return read_velocities();
    for (const LinkKind kind : kLinkKinds) {
      if (name == capitalised_name_of(kind) + 's') return read_links(name, kind);
      if (name == capitalised_name_of(kind) + " Coeffs") return read_link_coefficients(name, kind);
    }
    throw Error(
        fmt::format("section `{}` is not supported; the sections are Masses, Atoms, Velocities, Bonds, Angles, "
                    "Dihedrals, Impropers, and the Coeffs of Pair, PairIJ, Bond, Angle, Dihedral and Improper",
                    excerpt(name)));
  }

  void require_atoms_before(std::string_view section) const {
    if (!seen_.contains("Atoms") && (!how_.adds || header_.atoms > 0))
      throw Error(fmt::format("{} must come after the Atoms section", section));
  }

  /// A number of the file, which with the offset lies from 1 + offset to `most`.
  int offset_number(std::size_t column, std::string_view what, int offset, std::int64_t most) const {
    return lines_.whole(column, what, 1, most - offset) + offset;
  }

  int declared_atom_type(std::size_t column) const {
    return lines_.whole(column, "the atom type", 1, header_.types.atom) + how_.type_offsets.atom;
  }

  void read_masses() {
    if (how_.atom_style == AtomStyle::sphere)
      throw Error("spheres take their masses from the densities in the Atoms section; remove Masses");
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

  Sphere sphere_from(std::size_t column) const {
    const double diameter = lines_.real(column, "the diameter");
    if (diameter < 0) throw Error("the diameter must not be negative");
    const double mass = mass_at_density(diameter / 2, lines_.real(column + 1, "the density"));
    if (!(mass > 0) || !std::isfinite(mass)) throw Error("the density must give a finite mass above 0");
    return {diameter / 2, mass};
  }

  Atom atom_from_row() {
    constexpr std::int64_t kLargestImage = 1'000'000'000;
    const bool with_molecule = has_molecules(how_.atom_style);
    const bool with_charge = has_charges(how_.atom_style);
    const bool is_sphere = how_.atom_style == AtomStyle::sphere;
    const std::size_t type_column = with_molecule ? 2 : 1;
    const std::size_t first_coordinate = type_column + 1 + (with_charge ? 1 : 0) + (is_sphere ? 2 : 0);
    const bool with_image = lines_.words().size() == first_coordinate + 6;
    if (!with_image) lines_.require_columns(first_coordinate + 3, atom_columns_);
    Atom atom{.id = offset_number(0, "the atom id", how_.id_offset, kLargestAtomId), .groups = how_.groups};
    if (with_molecule) {
      atom.molecule = lines_.whole(1, "the molecule", 0, kLargestAtomId - how_.molecule_offset) + how_.molecule_offset;
    }
    atom.type = offset_number(type_column, "the atom type", how_.type_offsets.atom, system_.atom_types());
    if (with_charge) atom.charge = lines_.real(type_column + 1, "the charge");
    if (is_sphere) give_sphere(system_, atom, sphere_from(type_column + 1));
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
    const std::size_t earlier = system_.atoms.size();
    auto line_numbers = LongList<std::size_t>::in(system_.atoms.depot());
    std::size_t columns = 0;
    system_.atoms.reserve(earlier + header_.atoms);
    lines_.read_rows("Atoms", header_.atoms, [&] {
      const Atom atom = atom_from_row();
      if (ids_.find(atom.id)) throw Error(fmt::format("there is an atom {} already; use `add append`", atom.id));
      system_.atoms.push_back(atom);
      line_numbers.push_back(lines_.reader().line_number());
      if (columns != 0 && columns != lines_.words().size())
        throw Error("some atoms have image flags and some have none");
      columns = lines_.words().size();
    });
    if (const std::optional<AtomId> twin = sort_atoms(system_)) {
      std::vector<std::size_t> lines;
      for (std::size_t index = 0; const AtomId id : system_.atoms.each(&Atom::id)) {
        if (id == twin && lines.size() < 2) lines.push_back(line_numbers.get(index - earlier));
        ++index;
      }
      throw PlacedError(fmt::format("{}:{}: atom id {} is used on line {} too; give each atom its own",
                                    lines_.reader().name(), lines[1], *twin - how_.id_offset, lines[0]));
    }
    ids_ = IdIndex::of(system_.atoms);
  }

  /// Its id and its index.
  std::pair<AtomId, std::size_t> atom_in_column(std::size_t column) const {
    const AtomId id = offset_number(column, "the atom id", how_.id_offset, kLargestAtomId);
    if (const auto index = ids_.find(id)) return {id, *index};
    throw Error(fmt::format("there is no atom {} in the Atoms section", id - how_.id_offset));
  }

  void read_velocities() {
    require_atoms_before("Velocities");
    const bool with_spin = how_.atom_style == AtomStyle::sphere;
    std::vector<bool> given(system_.atoms.size());
    std::vector<std::size_t> indices;
    std::vector<Vec3<double>> velocities;
    const auto hand_out = [&] {
      auto velocity = velocities.begin();
      system_.atoms.change_at(indices, [&](std::size_t /*index*/, Atom& atom) { atom.velocity = *velocity++; });
      indices.clear();
      velocities.clear();
    };
    lines_.read_rows("Velocities", header_.atoms, [&] {
      lines_.require_columns(with_spin ? 7 : 4, with_spin ? "id vx vy vz wx wy wz" : "id vx vy vz");
      for (std::size_t column = 4; column < lines_.words().size(); ++column) {
        if (lines_.real(column, "an angular velocity") != 0)
          lines_.warn("spheres do not rotate, so every angular velocity is read as 0");
      }
      auto is_given = given[indices.emplace_back(atom_in_column(0).second)];
      if (is_given) throw Error("this atom has a velocity already");
      is_given = true;
      Vec3<double>& velocity = velocities.emplace_back();
      for (int axis = 0; axis < 3; ++axis) velocity[axis] = lines_.real(1 + axis, "a velocity");
      if (system_.box.dimension == 2 && std::exchange(velocity[2], 0) != 0)
        lines_.warn("in two dimensions, every velocity along z is read as 0");
      if (indices.size() == system_.atoms.batch_size()) hand_out();
    });
    hand_out();
  }

  void read_links(std::string_view section, LinkKind kind) {
    require_atoms_before(section);
    std::string columns = "id type";
    for (int end = 0; end < atoms_in(kind); ++end) columns += " atom";
    const std::string id = fmt::format("the {} id", name_of(kind));
    const std::string what_type = fmt::format("the {} type", name_of(kind));
    lines_.read_rows(section, header_.links_of(kind), [&] {
      lines_.require_columns(2 + atoms_in(kind), columns);
      to_integer(lines_.words()[0], id, 0, std::numeric_limits<std::int64_t>::max());
      const int type = offset_number(1, what_type, how_.type_offsets.of(kind), system_.types_of(kind));
      LinkAtoms atoms{};
      for (int end = 0; end < atoms_in(kind); ++end) atoms[end] = atom_in_column(2 + end).first;
      require_distinct(kind, atoms);
      add_link(system_, kind, type, atoms);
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
    check_style_hint(system_.force_field.pair.style);
    lines_.read_rows(section, rows, [&] {
      if (lines_.words().size() < type_columns) throw Error("a row of PairIJ Coeffs starts with two atom types");
      const int i = declared_atom_type(0);
      const int j = declared_atom_type(type_columns - 1);
      const std::vector<std::string> words(lines_.words().begin() + static_cast<int>(type_columns),
                                           lines_.words().end());
      const auto [low, high] = std::minmax(i, j);
      set_pair_coefficients(system_, {{low, low}, {high, high}, words});
    });
  }

  void read_link_coefficients(std::string_view section, LinkKind kind) {
    const int rows = header_.types.of(kind);
    if (!how_.link_coefficients[static_cast<int>(kind)]) return lines_.read_rows(section, rows, [] {});
    BondField& field = system_.force_field.of(kind);
    check_style_hint(field.style);
    lines_.read_rows(section, rows, [&] {
      const int type = lines_.whole(0, fmt::format("the {} type", name_of(kind)), 1, rows) + how_.type_offsets.of(kind);
      const std::vector<std::string> words(lines_.words().begin() + 1, lines_.words().end());
      set_link_coefficients(kind, field, type, type, words);
    });
  }

  DataLines lines_;
  const DataReading& how_;
  System& system_;
  std::string atom_columns_;
  IdIndex ids_;  // of the atoms before the Atoms section, and then of all
  DataHeader header_;
  std::set<std::string> seen_;
};

}  // namespace

std::vector<std::string> read_data(const std::string& path, const DataReading& how, System& system) {
  return DataReader(path, how, system).read();
}

}  // namespace lockstep::io
