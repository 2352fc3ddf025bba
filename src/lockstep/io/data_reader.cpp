#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

using namespace std::string_view_literals;

constexpr std::int64_t kLargestCount = std::numeric_limits<std::int64_t>::max();
constexpr std::array kBoundsKeywords{"xlo xhi"sv, "ylo yhi"sv, "zlo zhi"sv};

/// Header counts of things that the engine lacks. Other programs write them as 0.
constexpr std::array kAbsentCounts{"angles"sv,         "dihedrals"sv,      "impropers"sv,  "angle types"sv,
                                   "dihedral types"sv, "improper types"sv, "ellipsoids"sv, "lines"sv,
                                   "triangles"sv,      "bodies"sv};

/// Atom styles whose columns are those of neither atomic nor bond.
constexpr std::array kOtherAtomStyles{"full"sv,      "charge"sv, "sphere"sv,   "dipole"sv,
                                      "ellipsoid"sv, "hybrid"sv, "template"sv, "body"sv};

constexpr std::array kAcceleratorSuffixes{""sv,       "/gpu"sv, "/omp"sv,       "/opt"sv,
                                          "/intel"sv, "/kk"sv,  "/kk/device"sv, "/kk/host"sv};

template <class List>
bool is_among(std::string_view word, const List& list) {
  return std::ranges::find(list, word) != list.end();
}

/// An error that names a line other than the one last read, or has named its line already.
struct PlacedError : Error {
  using Error::Error;
};

class DataReader {
 public:
  DataReader(const std::string& path, const DataReading& how, System& system)
      : lines_(path), how_(how), system_(system) {}

  std::vector<std::string> read() {
    try {
      read_header();
      while (!words_.empty()) read_section();
      if (atom_count_ > 0 && !seen_.contains("Atoms")) throw Error("the file ends with no Atoms section");
      if (bond_count_ > 0 && !seen_.contains("Bonds")) throw Error("the file ends with no Bonds section");
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      lines_.fail(error.what());
    }
    return std::move(warnings_);
  }

 private:
  bool next_line() {
    try {
      const auto line = lines_.next();
      line_ = line.value_or("");
      return line.has_value();
    } catch (const Error& error) {
      throw PlacedError(error.what());
    }
  }

  /// Goes to the next line that has words. At the end of the file there are none.
  void advance() {
    words_.clear();
    while (words_.empty() && next_line()) split_words(line_, words_);
  }

  void warn(std::string_view text) {
    warnings_.push_back(fmt::format("{}:{}: {}", lines_.name(), lines_.line_number(), text));
  }

  bool at_section_name() const { return words_[0][0] >= 'A' && words_[0][0] <= 'Z'; }

  std::string words_from(std::size_t first) const {
    std::string text;
    for (std::size_t i = first; i < words_.size(); ++i) text.append(i > first ? " " : "").append(words_[i]);
    return text;
  }

  /// The first word of the line's comment, where a section names its style.
  std::string_view style_hint() const {
    const std::size_t mark = line_.find('#');
    if (mark == std::string_view::npos) return {};
    const std::string_view comment = trimmed(line_.substr(mark + 1));
    return comment.substr(0, comment.find_first_of(" \t"));
  }

  int whole(std::size_t column, std::string_view what, std::int64_t least, std::int64_t most) const {
    return static_cast<int>(to_integer(words_[column], what, least, most));
  }

  void read_header() {
    system_.box.lo = {-0.5, -0.5, -0.5};
    system_.box.hi = {0.5, 0.5, 0.5};
    if (!next_line()) throw Error("the file is empty");
    for (advance(); !words_.empty() && !at_section_name(); advance()) read_header_line();
    if (atom_types_ + how_.extra_atom_types == 0) {
      throw Error("the header ends here with no `N atom types` line; the first line is a title, and only a title");
    }
    if (bond_count_ > 0 && bond_types_ == 0) throw Error("the header has bonds but no `N bond types` line");
    system_.masses.assign(atom_types_ + how_.extra_atom_types, 0);
    system_.bond_types = bond_types_ + how_.extra_bond_types;
  }

  void read_header_line() {
    for (int axis = 0; axis < 3; ++axis) {
      if (words_from(2) != kBoundsKeywords[axis]) continue;
      system_.box.lo[axis] = to_real(words_[0], "the lower bound");
      system_.box.hi[axis] = to_real(words_[1], "the upper bound");
      const double length = system_.box.length(axis);
      if (!(length > 0) || !std::isfinite(length)) throw Error("the upper bound must be above the lower");
      return;
    }
    if (words_from(3) == "xy xz yz") {
      for (int i = 0; i < 3; ++i) {
        if (to_real(words_[i], "a tilt") != 0) throw Error("triclinic boxes are not supported; the tilts must be 0");
      }
      return;
    }
    read_header_count(words_from(1));
  }

  void read_header_count(const std::string& keyword) {
    if (keyword == "atoms") {
      atom_count_ = row_count(keyword);
      require_room_for_atoms(static_cast<double>(atom_count_));
    } else if (keyword == "bonds") {
      bond_count_ = row_count(keyword);
    } else if (keyword == "atom types") {
      atom_types_ = whole(0, "the number of atom types", 0, kMostAtomTypes - how_.extra_atom_types);
    } else if (keyword == "bond types") {
      bond_types_ = whole(0, "the number of bond types", 0, kMostBondTypes - how_.extra_bond_types);
    } else if (is_among(keyword, kAbsentCounts)) {
      if (to_integer(words_[0], "the count", 0, kLargestCount) > 0) {
        throw Error(fmt::format("{} are not supported; the count must be 0", keyword));
      }
    } else if (keyword.starts_with("extra ") && keyword.ends_with(" per atom")) {
      to_integer(words_[0], "the count", 0, kLargestCount);
    } else {
      throw Error("this is no header line; one reads like `100 atoms`, `2 atom types` or `0 10 xlo xhi`");
    }
    if ((bond_count_ > 0 || bond_types_ > 0) && how_.atom_style == AtomStyle::atomic) {
      throw Error("atom_style atomic has no bonds; put `atom_style bond` before read_data");
    }
  }

  std::int64_t row_count(std::string_view what) const {
    constexpr std::uintmax_t kShortestRow = 8;
    const std::int64_t count = to_integer(words_[0], fmt::format("the number of {}", what), 0, kLargestCount);
    const auto bytes = lines_.size_in_bytes();
    if (bytes && static_cast<std::uintmax_t>(count) > *bytes / kShortestRow) {
      throw Error(fmt::format("a file of {} bytes cannot hold {} {}; is it cut short?", *bytes, count, what));
    }
    return count;
  }

  void read_section() {
    const std::string name = words_from(0);
    if (!seen_.insert(name).second) throw Error(fmt::format("this is a second {} section; keep one", excerpt(name)));
    if (name == "Atoms") return read_atoms();
    if (name == "Masses") return read_masses();
    if (name == "Pair Coeffs") return read_pair_coefficients(name, 1, atom_types_);
    if (name == "PairIJ Coeffs") return read_pair_coefficients(name, 2, atom_types_ * (atom_types_ + 1) / 2);
    if (name == "Bond Coeffs") return read_bond_coefficients();
    if (name != "Velocities" && name != "Bonds") {
      throw Error(
          fmt::format("section `{}` is not supported; the sections are Masses, Atoms, Velocities, Bonds, "
                      "Pair Coeffs, PairIJ Coeffs and Bond Coeffs",
                      excerpt(name)));
    }
    if (!seen_.contains("Atoms")) throw Error(fmt::format("{} must come after the Atoms section", name));
    name == "Bonds" ? read_bonds() : read_velocities();
  }

  /// Reads exactly `count` rows, and stops on the next section's name.
  template <class ReadRow>
  void read_rows(std::string_view section, std::int64_t count, const ReadRow& read_row) {
    for (std::int64_t row = 0; row < count; ++row) {
      advance();
      if (words_.empty() || at_section_name()) {
        throw Error(fmt::format("{} ends after {} of the {} rows that the header calls for", section, row, count));
      }
      read_row();
    }
    advance();
    if (!words_.empty() && parse_real(words_[0])) {
      throw Error(fmt::format("{} has more than the {} rows that the header calls for{}", section, count,
                              count == 0 ? "; the first line is a title, and only a title" : ""));
    }
  }

  void require_columns(std::size_t count, std::string_view columns) const {
    if (words_.size() == count) return;
    throw Error(fmt::format("a row here is `{}`, separated by spaces, but this one has {} value{}", columns,
                            words_.size(), words_.size() == 1 ? "" : "s"));
  }

  void read_masses() {
    read_rows("Masses", atom_types_, [&] {
      require_columns(2, "type mass");
      double& mass = system_.masses[whole(0, "the atom type", 1, atom_types_) - 1];
      if (mass != 0) throw Error("this type has a mass already");
      mass = to_real(words_[1], "the mass");
      if (mass <= 0) throw Error("the mass must be positive");
    });
  }

  void check_atom_style_hint() const {
    const std::string_view hint = style_hint();
    const bool with_molecule = is_among(hint, std::array{"bond"sv, "angle"sv, "molecular"sv});
    if (is_among(hint, kOtherAtomStyles)) {
      throw Error(fmt::format("these atoms are in style `{}`, and only atomic and bond are supported", hint));
    }
    if (how_.atom_style == AtomStyle::atomic ? with_molecule : hint == "atomic") {
      throw Error(fmt::format("these atoms are in style `{}`; put `atom_style {}` before read_data", hint,
                              with_molecule ? "bond" : "atomic"));
    }
  }

  Atom atom_from_row() const {
    constexpr std::int64_t kLargestImage = 1'000'000'000;
    const bool with_molecule = how_.atom_style == AtomStyle::bond;
    const std::size_t first_coordinate = with_molecule ? 3 : 2;
    const bool with_image = words_.size() == first_coordinate + 6;
    if (!with_image) {
      require_columns(first_coordinate + 3,
                      with_molecule ? "id molecule type x y z [ix iy iz]" : "id type x y z [ix iy iz]");
    }
    Atom atom;
    atom.id = whole(0, "the atom id", 1, kLargestAtomId);
    if (with_molecule) atom.molecule = whole(1, "the molecule", 0, kLargestAtomId);
    atom.type = whole(first_coordinate - 1, "the atom type", 1, system_.atom_types());
    for (int axis = 0; axis < 3; ++axis) {
      atom.position[axis] = to_real(words_[first_coordinate + axis], "a coordinate");
      if (with_image) {
        atom.image[axis] = whole(first_coordinate + 3 + axis, "an image flag", -kLargestImage, kLargestImage);
      }
    }
    system_.box.wrap(atom.position, atom.image);
    return atom;
  }

  void read_atoms() {
    check_atom_style_hint();
    std::vector<std::pair<AtomId, std::size_t>> lines_by_id;
    std::size_t columns = 0;
    system_.atoms.reserve(atom_count_);
    lines_by_id.reserve(atom_count_);
    read_rows("Atoms", atom_count_, [&] {
      system_.atoms.push_back(atom_from_row());
      lines_by_id.emplace_back(system_.atoms.back().id, lines_.line_number());
      if (columns != 0 && columns != words_.size()) throw Error("some atoms have image flags and some have none");
      columns = words_.size();
    });

    if (!std::ranges::is_sorted(lines_by_id)) {
      std::ranges::sort(lines_by_id);
      std::ranges::sort(system_.atoms, {}, &Atom::id);
    }
    const auto twice = std::ranges::adjacent_find(lines_by_id, {}, &std::pair<AtomId, std::size_t>::first);
    if (twice != lines_by_id.end()) {
      throw PlacedError(fmt::format("{}:{}: atom id {} is used on line {} too; give each atom its own", lines_.name(),
                                    twice[1].second, twice->first, twice->second));
    }
  }

  std::size_t atom_in_column(std::size_t column) const {
    const AtomId id = whole(column, "the atom id", 1, kLargestAtomId);
    if (const auto index = find_atom(system_.atoms, id)) return *index;
    throw Error(fmt::format("there is no atom {} in the Atoms section", id));
  }

  void read_velocities() {
    std::vector<bool> given(system_.atoms.size());
    bool has_warned = false;
    read_rows("Velocities", atom_count_, [&] {
      require_columns(4, "id vx vy vz");
      const std::size_t index = atom_in_column(0);
      if (given[index]) throw Error("this atom has a velocity already");
      given[index] = true;
      for (int axis = 0; axis < 3; ++axis) {
        system_.atoms[index].velocity[axis] = to_real(words_[1 + axis], "a velocity");
      }
      if (system_.box.dimension == 3 || std::exchange(system_.atoms[index].velocity[2], 0) == 0) return;
      if (!std::exchange(has_warned, true)) warn("in two dimensions, every velocity along z is read as 0");
    });
  }

  void read_bonds() {
    read_rows("Bonds", bond_count_, [&] {
      require_columns(4, "id type atom atom");
      to_integer(words_[0], "the bond id", 0, kLargestCount);
      const Bond bond{whole(1, "the bond type", 1, system_.bond_types), system_.atoms[atom_in_column(2)].id,
                      system_.atoms[atom_in_column(3)].id};
      if (bond.first == bond.second) throw Error("a bond must join two different atoms");
      system_.bonds.push_back(bond);
    });
  }

  std::vector<double> numbers_from(std::size_t first) const {
    std::vector<double> numbers;
    for (std::size_t i = first; i < words_.size(); ++i) numbers.push_back(to_real(words_[i], "a coefficient"));
    return numbers;
  }

  void check_style_hint(std::string_view style) {
    const std::string_view hint = style_hint();
    if (hint.empty() || style.empty()) return;
    if (hint.starts_with(style) && is_among(hint.substr(style.size()), kAcceleratorSuffixes)) return;
    warn(fmt::format("coefficients marked `{}` are read as those of style {}", excerpt(hint), style));
  }

  void read_pair_coefficients(std::string_view section, std::size_t type_columns, int rows) {
    PairField& field = system_.force_field.pair;
    if (how_.pair_coefficients) check_style_hint(field.style);
    read_rows(section, rows, [&] {
      if (!how_.pair_coefficients) return;
      if (words_.size() < type_columns) throw Error("a row of PairIJ Coeffs starts with two atom types");
      const int i = whole(0, "the atom type", 1, atom_types_);
      const int j = whole(type_columns - 1, "the atom type", 1, atom_types_);
      field.coefficients[std::minmax(i, j)] = pair_coefficients_from(field, numbers_from(type_columns));
    });
  }

  void read_bond_coefficients() {
    BondField& field = system_.force_field.bond;
    if (how_.bond_coefficients) check_style_hint(field.style);
    read_rows("Bond Coeffs", bond_types_, [&] {
      if (!how_.bond_coefficients) return;
      field.coefficients[whole(0, "the bond type", 1, bond_types_)] = bond_coefficients_from(field, numbers_from(1));
    });
  }

  LineReader lines_;
  const DataReading& how_;
  System& system_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::set<std::string> seen_;
  std::vector<std::string> warnings_;
  std::int64_t atom_count_ = 0;
  std::int64_t bond_count_ = 0;
  int atom_types_ = 0;
  int bond_types_ = 0;
};

}  // namespace

std::vector<std::string> read_data(const std::string& path, const DataReading& how, System& system) {
  return DataReader(path, how, system).read();
}

}  // namespace lockstep::io
