#include "lockstep/network/table_conversion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/network/bead_table.hpp"
#include "lockstep/network/springs.hpp"
#include "lockstep/network/table_row.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

Settings settings_for_table(const std::string& path, const TableShape& shape) {
  constexpr int kMotionColumns = 6;
  Settings settings;
  settings.input = path;
  settings.dimension = shape.dimension;
  settings.box_side = shape.box_side;
  io::LineReader reader(path);
  std::vector<std::string_view> cells;
  while (const auto line = reader.next()) {
    split_cells(*line, cells);
    if (cells.empty() || (settings.beads == 0 && is_heading(cells))) continue;
    if (settings.beads == kLargestAtomId) reader.fail("the table has too many rows");
    if (settings.beads++ > 0) continue;
    settings.ties_per_bead = shape.ties_per_bead.value_or(std::max(static_cast<int>(cells.size()) - kMotionColumns, 0));
  }
  if (settings.beads == 0) reader.fail("the table has no rows of numbers");
  return settings;
}

/// Each bond is listed at both of its ends.
Ties ties_of(const System& system) {
  std::vector<Ties> rows(system.atoms.size());
  for (const Bond& bond : system.bonds) {
    const std::size_t first = find_atom(system.atoms, bond.first).value_or(0);
    const std::size_t second = find_atom(system.atoms, bond.second).value_or(0);
    rows[first].push_back(static_cast<std::int32_t>(second));
    rows[second].push_back(static_cast<std::int32_t>(first));
  }
  const std::size_t width = std::ranges::max_element(rows, {}, [](const Ties& row) { return row.size(); })->size();
  Ties ties;
  for (Ties& row : rows) {
    row.resize(width, kNoTie);
    ties.insert(ties.end(), row.begin(), row.end());
  }
  return ties;
}

}  // namespace

io::Configuration read_table_configuration(const std::string& path, const TableShape& shape) {
  const Settings settings = settings_for_table(path, shape);
  BeadTable table = read_bead_table(settings);
  io::Configuration configuration;
  System& system = configuration.system;
  system.box = box_of(settings);
  open_box(system.box);
  system.bonds = springs_of(table, settings).bonds;
  system.atoms = std::move(table.beads);
  system.masses = {1.0};
  if (settings.ties_per_bead > 0) {
    system.bond_types = 1;
    configuration.atom_style = io::AtomStyle::bond;
  } else if (!shape.ties_per_bead) {
    configuration.warnings.push_back(
        fmt::format("the rows have no neighbour indices, so there are no bonds; --num-nn {} gives those of a lattice",
                    2 * shape.dimension));
  }
  return configuration;
}

WrittenTable write_table_configuration(const std::string& path, const io::Configuration& configuration) {
  const System& system = configuration.system;
  const Box& box = system.box;
  const double side = box.length(0);
  if (system.atoms.empty()) throw Error("a table needs at least one bead");
  if (box.is_tilted()) throw Error("a table needs a box with no tilts");
  for (int axis = 1; axis < box.dimension; ++axis) {
    if (std::abs(box.length(axis) - side) <= 1e-12 * side) continue;
    throw Error(fmt::format("a table needs a box with equal sides, but this one has {} along x and {} along {}", side,
                            box.length(axis), "xyz"[axis]));
  }
  Atoms beads = system.atoms;
  for (Atom& bead : beads) {
    for (int axis = 0; axis < 3; ++axis) {
      bead.position[axis] = axis < box.dimension ? bead.position[axis] - box.lo[axis] : 0;
    }
  }
  const Ties ties = ties_of(system);
  write_bead_table(path, beads, ties);
  using enum io::Content;
  WrittenTable written{
      fmt::format("dim {}, N {}, num_nn {}, box {}", box.dimension, beads.size(), ties.size() / beads.size(), side),
      io::losses(configuration, "a table",
                 {ids, types, type_names, masses, charges, molecules, sizes, images, bond_types, other_links,
                  link_type_names, boundaries})};
  if (box.lo[0] != 0 || box.lo[1] != 0 || (box.dimension == 3 && box.lo[2] != 0)) {
    written.losses.emplace_back("the box of a table begins at 0, so all is shifted there");
  }
  if (configuration.step != 0) written.arguments += fmt::format(", Noffset {}", configuration.step);
  return written;
}

}  // namespace lockstep::network
