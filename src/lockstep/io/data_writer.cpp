#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <type_traits>
#include <utility>

#include "lockstep/io/data_file.hpp"
#include "lockstep/io/link_coefficients.hpp"
#include "lockstep/io/number_format.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/coefficients.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

class DataWriter {
 public:
  DataWriter(OutputFile file, const DataWriting& how, const System& system)
      : file_(std::move(file)), how_(how), system_(system) {}

  void write() {
    write_header();
    write_masses();
    if (how_.coefficients) {
      write_pair_coefficients();
      for (const LinkKind kind : kLinkKinds) write_link_coefficients(kind);
    }
    write_atoms();
    for (const LinkKind kind : kLinkKinds) write_links(kind);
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

  void write_header() {
    file_.write(
        fmt::format("LAMMPS data file via lockstep write_data, timestep = {}, units = {}\n\n{} atoms\n{} atom types\n",
                    how_.step, system_.units.name, system_.atoms.size(), system_.atom_types()));
    for (const LinkKind kind : kLinkKinds) {
      if (system_.types_of(kind) == 0) continue;
      file_.write(
          fmt::format("{1} {0}s\n{2} {0} types\n", name_of(kind), count_links(system_, kind), system_.types_of(kind)));
    }
    file_.write("\n");
    // The atoms may have been edited since the faces last followed them.
    const Box box = shrunk_box(system_);
    for (int axis = 0; axis < 3; ++axis) {
      file_.write(fmt::format("{0} {1} {2}lo {2}hi\n", box.lo[axis], box.hi[axis], "xyz"[axis]));
    }
    if (box.is_triclinic) file_.write(fmt::format("{} {} {} xy xz yz\n", box.tilt[0], box.tilt[1], box.tilt[2]));
  }

  void write_masses() {
    if (!system_.spheres.empty() || std::ranges::count(system_.masses, 0.0) > 0) return;
    begin_section("Masses");
    for (int type = 1; type <= system_.atom_types(); ++type) {
      append(type);
      append(system_.masses[type - 1]);
      if (type <= std::ssize(how_.type_names)) row_ += " # " + as_one_word(how_.type_names[type - 1]);
      write_row();
    }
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

  void write_link_coefficients(LinkKind kind) {
    const BondField& field = system_.force_field.of(kind);
    std::string rows;
    for (int type = 1; type <= system_.types_of(kind); ++type) {
      const std::optional<std::string> words = link_coefficient_words(kind, field, type);
      if (!words) return;
      rows += fmt::format("{}{}\n", type, *words);
    }
    if (rows.empty()) return;
    begin_section(capitalised_name_of(kind) + " Coeffs", field.style);
    file_.write(rows);
  }

  void write_atoms() {
    if (system_.atoms.empty()) return;
    begin_section("Atoms", name_of(how_.atom_style));
    for (Atom atom : system_.atoms.each()) {
      system_.box.wrap(atom.position, atom.image);
      append(atom.id);
      if (has_molecules(how_.atom_style)) append(atom.molecule);
      append(atom.type);
      if (has_charges(how_.atom_style)) append(atom.charge);
      if (!system_.spheres.empty()) {
        const Sphere& sphere = system_.spheres[atom.sphere];
        append(std::array{2 * sphere.radius, density_of(sphere)});
      }
      write_row(atom.position.component, atom.image.component);
    }
    begin_section("Velocities");
    const std::vector<int> spin(system_.spheres.empty() ? 0 : 3);
    for (const Atom& atom : system_.atoms.each()) write_row(atom.id, atom.velocity.component, spin);
  }

  /// The format cannot say that a link is switched off.
  void write_links(LinkKind kind) {
    if (count_links(system_, kind) == 0) return;
    begin_section(capitalised_name_of(kind) + 's');
    std::int64_t number = 0;
    visit_links(system_, kind, [&](const auto& active, const auto& idle) {
      for (const auto* const links : {&active, &idle}) {
        for (const auto& link : links->each()) {
          if (link.type == 0) continue;
          append(++number);
          append(link.type);
          for (const auto end : listed_ends_of(link)) append(link.*end);
          write_row();
        }
      }
    });
  }

  OutputFile file_;
  const DataWriting& how_;
  const System& system_;
  std::string row_;
};

}  // namespace

void write_data(OutputFile file, const DataWriting& how, const System& system) {
  DataWriter(std::move(file), how, system).write();
}

}  // namespace lockstep::io
