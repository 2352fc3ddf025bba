#include "lockstep/io/molecule_file.hpp"

#include <algorithm>
#include <set>

#include "lockstep/io/data_lines.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/vector_sums.hpp"

namespace lockstep::io {
namespace {

class MoleculeReader {
 public:
  MoleculeReader(DataLines& lines, const MoleculeOptions& options) : lines_(lines), options_(options) {}

  Molecule read() {
    lines_.title();
    for (lines_.advance(); lines_.at_numbers(); lines_.advance()) read_count();
    if (counts_[kAtoms] == 0)
      throw Error("the header has no line such as `3 atoms`; the first line is a title, and only a title");
    molecule_.atoms.resize(counts_[kAtoms], {.molecule = 1});
    for (std::size_t index = 0; index < molecule_.atoms.size(); ++index)
      molecule_.atoms[index].id = static_cast<AtomId>(index + 1);
    while (!lines_.words().empty()) read_section(lines_.words_from(0));
    require_sections();
    if (seen_.contains("Special Bonds")) check_special_pairs();
    move_to_origin();
    return std::move(molecule_);
  }

 private:
  enum Counted : std::uint8_t { kAtoms, kBonds, kAngles, kDihedrals, kImpropers, kFragments };
  static constexpr std::array<std::string_view, 6> kCounted{"atoms",     "bonds",     "angles",
                                                            "dihedrals", "impropers", "fragments"};

  void read_count() {
    const std::string_view name = lines_.words().back();
    // These describe the molecule as a rigid body.
    if (name == "mass" || name == "com" || name == "inertia") return;
    const auto* const counted = std::find(kCounted.begin(), kCounted.end(), name);
    if (counted == kCounted.end() || lines_.words().size() != 2) {
      throw Error(
          "a line of a molecule's header is a count and then one of atoms, bonds, angles, dihedrals, impropers and "
          "fragments, or gives its mass, com or inertia");
    }
    const int count = lines_.whole(0, fmt::format("the number of {}", name), 0, kLargestAtomId);
    if (static_cast<std::uintmax_t>(count) > lines_.reader().size_in_bytes().value_or(1 << 24))
      throw Error(fmt::format("the file is too short for {} {}", count, name));
    counts_[counted - kCounted.begin()] = count;
  }

  void read_section(const std::string& name) {
    if (!seen_.insert(name).second) throw Error(fmt::format("there is a second section {}", name));
    if (name == "Bonds") return read_links(name, kBonds, molecule_.bonds, {&Bond::first, &Bond::second});
    if (name == "Angles")
      return read_links(name, kAngles, molecule_.angles, {&Angle::first, &Angle::vertex, &Angle::last});
    if (name == "Dihedrals" || name == "Impropers") {
      const bool is_proper = name == "Dihedrals";
      return read_links(name, is_proper ? kDihedrals : kImpropers,
                        is_proper ? molecule_.dihedrals : molecule_.impropers,
                        {&Dihedral::first, &Dihedral::second, &Dihedral::third, &Dihedral::fourth});
    }
    // Only styles that are refused would use these. A fragment's row begins with its name.
    if (name == "Fragments") {
      for (int row = 0; row <= counts_[kFragments]; ++row) lines_.advance();
      return;
    }
    if (name == "Shake Flags" || name == "Shake Atoms" || name == "Shake Bond Types")
      return read_atom_rows(name, 0, "", [](std::size_t /*index*/) {});
    if (name.starts_with("Special")) return read_special_section(name);
    read_property(name);
  }

  void read_property(const std::string& name) {
    Atoms& atoms = molecule_.atoms;
    const double scale = options_.scale;
    if (name == "Coords") {
      read_atom_rows(name, 4, "ID x y z", [&](std::size_t index) {
        for (int axis = 0; axis < 3; ++axis)
          atoms[index].position[axis] = lines_.real(axis + 1, "a coordinate") * scale;
      });
    } else if (name == "Types") {
      read_atom_rows(name, 2, "ID type", [&](std::size_t index) {
        atoms[index].type = lines_.whole(1, "the atom type", 1, kMostAtomTypes) + options_.type_offsets[kAtoms];
      });
    } else if (name == "Molecules") {
      read_atom_rows(name, 2, "ID molecule", [&](std::size_t index) {
        atoms[index].molecule = lines_.whole(1, "the molecule", 1, kLargestAtomId);
      });
    } else if (name == "Charges") {
      read_atom_rows(name, 2, "ID q", [&](std::size_t index) { atoms[index].charge = lines_.real(1, "the charge"); });
    } else if (name == "Masses") {
      molecule_.masses.resize(atoms.size());
      read_atom_rows(name, 2, "ID mass", [&](std::size_t index) {
        molecule_.masses[index] = lines_.real(1, "the mass") * scale * scale * scale;
        if (!(molecule_.masses[index] > 0)) throw Error("a mass must be positive");
      });
    } else {
      refuse_section(name);
    }
  }

  void read_special_section(const std::string& name) {
    special_counts_.resize(molecule_.atoms.size());
    special_atoms_.resize(molecule_.atoms.size());
    if (name == "Special Bond Counts") {
      read_atom_rows(name, 4, "ID N1 N2 N3", [&](std::size_t index) {
        for (int level = 0; level < 3; ++level)
          special_counts_[index][level] = lines_.whole(level + 1, "a count", 0, counts_[kAtoms]);
      });
    } else if (name == "Special Bonds") {
      read_atom_rows(name, 0, "", [&](std::size_t index) {
        for (std::size_t column = 1; column < lines_.words().size(); ++column)
          special_atoms_[index].push_back(atom_in(column));
      });
    } else {
      refuse_section(name);
    }
  }

  [[noreturn]] static void refuse_section(const std::string& name) {
    throw Error(fmt::format(
        "the section `{}` is not supported in a molecule file; there are Coords, Types, Molecules, Charges, Masses, "
        "Bonds, Angles, Dihedrals, Impropers, Special Bond Counts and Special Bonds",
        excerpt(name)));
  }

  AtomId atom_in(std::size_t column) const { return lines_.whole(column, "the atom", 1, counts_[kAtoms]); }

  /// With 0 columns, a row may have any number.
  template <class ReadRow>
  void read_atom_rows(const std::string& name, std::size_t columns, std::string_view layout, const ReadRow& read_row) {
    std::vector<bool> has_row(molecule_.atoms.size());
    lines_.read_rows(name, counts_[kAtoms], [&] {
      if (columns > 0) lines_.require_columns(columns, layout);
      const std::size_t index = atom_in(0) - 1;
      if (has_row[index]) throw Error(fmt::format("{} has a second row for atom {}", name, index + 1));
      has_row[index] = true;
      read_row(index);
    });
  }

  template <class Link>
  void read_links(const std::string& name, Counted kind, std::vector<Link>& links,
                  const std::vector<AtomId Link::*>& ends) {
    lines_.read_rows(name, counts_[kind], [&] {
      lines_.require_columns(2 + ends.size(), fmt::format("ID type and {} atoms", ends.size()));
      lines_.whole(0, "the row's number", 0, kLargestAtomId);
      Link link{.type = lines_.whole(1, "the type", 1, kMostBondTypes) + options_.type_offsets[kind]};
      for (std::size_t end = 0; end < ends.size(); ++end) {
        link.*ends[end] = atom_in(2 + end);
        for (std::size_t earlier = 0; earlier < end; ++earlier) {
          if (link.*ends[earlier] == link.*ends[end]) throw Error("this row names an atom twice");
        }
      }
      links.push_back(link);
    });
  }

  [[noreturn]] void fail_as_whole(std::string_view cause) const {
    throw PlacedError(fmt::format("{}: {}", lines_.reader().name(), cause));
  }

  void require_sections() const {
    const auto require = [&](bool is_needed, const std::string& name, std::string_view reason) {
      if (is_needed && !seen_.contains(name)) fail_as_whole(fmt::format("there is no section {}, {}", name, reason));
    };
    for (const char* const name : {"Coords", "Types"}) require(true, name, "without which no atoms can be made");
    const std::array<const char*, 4> names{"Bonds", "Angles", "Dihedrals", "Impropers"};
    for (int kind = kBonds; kind <= kImpropers; ++kind)
      require(counts_[kind] > 0, names[kind - kBonds], "though the header counts some");
    require(seen_.contains("Special Bonds"), "Special Bond Counts", "which Special Bonds needs");
    require(seen_.contains("Special Bond Counts"), "Special Bonds", "which Special Bond Counts needs");
  }

  /// Special pairs always follow from the bonds here, so a file that says otherwise cannot be obeyed.
  void check_special_pairs() const {
    System system;
    system.atoms = molecule_.atoms;
    system.bonds = molecule_.bonds;
    BondDistances distances(system);
    for (std::size_t index = 0; index < system.atoms.size(); ++index) {
      const std::vector<AtomId>& listed = special_atoms_[index];
      const auto [first, second, third] = special_counts_[index];
      std::size_t near = 0;
      for (std::size_t other = 0; other < system.atoms.size(); ++other)
        near += distances.between(index, other) > 0 ? 1 : 0;
      bool agrees =
          std::ssize(listed) == first + second + third && std::set(listed.begin(), listed.end()).size() == near;
      for (int place = 0; agrees && place < std::ssize(listed); ++place) {
        const int level = place < first ? 1 : (place < first + second ? 2 : 3);
        agrees = distances.between(index, listed[place] - 1) == level;
      }
      if (agrees) continue;
      fail_as_whole(
          fmt::format("the special neighbours of atom {} are not those that the bonds give, which is not supported; "
                      "without the two "
                      "Special sections they are found from the bonds",
                      index + 1));
    }
  }

  void move_to_origin() {
    Vec3<double> sum{};
    for (const Atom& atom : molecule_.atoms) sum = plus(sum, atom.position);
    const Vec3<double> centre = scaled(sum, 1.0 / counts_[kAtoms]);
    for (Atom& atom : molecule_.atoms) atom.position = minus(atom.position, centre);
  }

  DataLines& lines_;
  const MoleculeOptions& options_;
  std::array<int, kCounted.size()> counts_{};
  std::set<std::string> seen_;
  std::vector<std::array<int, 3>> special_counts_;
  std::vector<std::vector<AtomId>> special_atoms_;
  Molecule molecule_;
};

}  // namespace

Molecule read_molecule(const std::string& path, const MoleculeOptions& options) {
  if (path.ends_with(".json")) throw Error("molecule files in JSON are not supported; use LAMMPS's native format");
  DataLines lines(path);
  try {
    return MoleculeReader(lines, options).read();
  } catch (const PlacedError&) {
    throw;
  } catch (const Error& error) {
    lines.reader().fail(error.what());
  }
}

}  // namespace lockstep::io
