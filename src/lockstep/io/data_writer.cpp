#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <type_traits>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/number_format.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

/// The format cannot say that a bond or an angle is switched off.
template <class Link>
std::vector<Link> all_of(std::vector<Link> active, const std::vector<Link>& idle) {
  std::ranges::copy_if(idle, std::back_inserter(active), [](const Link& link) { return link.type != 0; });
  return active;
}

class DataWriter {
 public:
  DataWriter(const std::string& path, const DataWriting& how, const System& system)
      : file_(path),
        how_(how),
        system_(system),
        bonds_(all_of(system.bonds, system.idle_bonds)),
        angles_(all_of(system.angles, system.idle_angles)) {}

  void write() {
    write_header();
    write_masses();
    if (how_.coefficients) {
      write_pair_coefficients();
      write_bonded_coefficients("Bond Coeffs", system_.force_field.bond, system_.bond_types);
      write_bonded_coefficients("Angle Coeffs", system_.force_field.angle, system_.angle_types);
    }
    write_atoms();
    write_bonds();
    write_angles();
    file_.close();
  }

 private:
  template <class Value>
  void append(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      if (!row_.empty()) row_ += ' ';
      if constexpr (std::is_integral_v<Value>) {
        append_integer(row_, value);
      } else {
        append_exactly(row_, value);
      }
    } else {
      for (const auto element : value) append(element);
    }
  }

  /// Ends a row with these numbers and lists of numbers.
  template <class... Values>
  void write_row(const Values&... values) {
    (append(values), ...);
    row_ += '\n';
    file_.write(row_);
    row_.clear();
  }

  void begin_section(std::string_view name, std::string_view style = "") {
    file_.write(fmt::format("\n{}{}{}\n\n", name, style.empty() ? "" : " # ", style));
  }

  /// The atoms may have been edited since the faces last followed them.
  Box shrunk_box() const {
    if (!system_.box.follows_atoms()) return system_.box;
    System bare;
    bare.box = system_.box;
    bare.atoms = system_.atoms;
    shrink_box(bare);
    return bare.box;
  }

  void write_header() {
    file_.write(
        fmt::format("LAMMPS data file via lockstep write_data, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n",
                    how_.step, system_.units.name, system_.atoms.size(), system_.atom_types()));
    if (system_.bond_types > 0) {
      file_.write(fmt::format("{} bonds\n{} bond types\n", bonds_.size(), system_.bond_types));
    }
    if (system_.angle_types > 0) {
      file_.write(fmt::format("{} angles\n{} angle types\n", angles_.size(), system_.angle_types));
    }
    file_.write("\n");
    const Box box = shrunk_box();
    for (int axis = 0; axis < 3; ++axis) {
      file_.write(fmt::format("{0} {1} {2}lo {2}hi\n", box.lo[axis], box.hi[axis], "xyz"[axis]));
    }
  }

  void write_masses() {
    if (std::ranges::count(system_.masses, 0.0) > 0) return;
    begin_section("Masses");
    for (int type = 1; type <= system_.atom_types(); ++type) write_row(type, system_.masses[type - 1]);
  }

  void write_pair_coefficients() {
    const PairField& field = system_.force_field.pair;
    std::string rows;
    try {
      for (int i = 1; i <= system_.atom_types(); ++i) {
        for (int j = i; j <= (how_.every_pair ? system_.atom_types() : i); ++j) {
          rows += how_.every_pair ? fmt::format("{} {}", i, j) : std::to_string(i);
          rows += pair_coefficient_words(field, field.between(i, j), how_.every_pair) + '\n';
        }
      }
    } catch (const Error&) {
      return;  // some are not set yet
    }
    begin_section(how_.every_pair ? "PairIJ Coeffs" : "Pair Coeffs", field.style);
    file_.write(rows);
  }

  void write_bonded_coefficients(std::string_view section, const BondField& field, int types) {
    if (field.coefficients.empty() || std::ssize(field.coefficients) < types) return;
    begin_section(section, field.style);
    for (const auto& [type, values] : field.coefficients) write_row(type, values);
  }

  void write_atoms() {
    if (system_.atoms.empty()) return;
    begin_section("Atoms", name_of(how_.atom_style));
    for (Atom atom : system_.atoms) {
      system_.box.wrap(atom.position, atom.image);
      append(atom.id);
      if (has_molecules(how_.atom_style)) append(atom.molecule);
      append(atom.type);
      if (has_charges(how_.atom_style)) append(atom.charge);
      write_row(atom.position.component, atom.image.component);
    }
    begin_section("Velocities");
    for (const Atom& atom : system_.atoms) write_row(atom.id, atom.velocity.component);
  }

  void write_bonds() {
    if (bonds_.empty()) return;
    begin_section("Bonds");
    std::int64_t number = 0;
    for (const Bond& bond : bonds_) write_row(++number, bond.type, bond.first, bond.second);
  }

  void write_angles() {
    if (angles_.empty()) return;
    begin_section("Angles");
    std::int64_t number = 0;
    for (const Angle& angle : angles_) write_row(++number, angle.type, angle.first, angle.vertex, angle.last);
  }

  OutputFile file_;
  const DataWriting& how_;
  const System& system_;
  std::vector<Bond> bonds_;
  std::vector<Angle> angles_;
  std::string row_;
};

}  // namespace

void write_data(const std::string& path, const DataWriting& how, const System& system) {
  DataWriter(path, how, system).write();
}

}  // namespace lockstep::io
