#include "lockstep/network/bead_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <iterator>
#include <numeric>
#include <string_view>
#include <tuple>

#include "lockstep/io/number_format.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/network/output_files.hpp"
#include "lockstep/network/table_row.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::array<std::string_view, 6> kColumns{"x", "y", "z", "vx", "vy", "vz"};

/// Columns are read by position, so a header that orders them otherwise means that they would be misread.
void check_heading(const Cells& cells) {
  if (cells.size() < kColumns.size()) return;
  std::vector<std::string> names(cells.begin(), cells.end());
  for (std::string& name : names) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  }
  const auto is_named = [&](std::string_view column) { return std::ranges::find(names, column) != names.end(); };
  if (std::ranges::all_of(kColumns, is_named) && !std::equal(kColumns.begin(), kColumns.end(), names.begin())) {
    throw Error("the header names the columns in another order; the first six must be x y z vx vy vz");
  }
}

void check_width(const Cells& cells, const Settings& settings, const BeadTable& table) {
  const std::size_t with_ties = kColumns.size() + settings.ties_per_bead;
  if (!table.beads.empty()) {
    const std::size_t expected = table.ties.empty() ? kColumns.size() : with_ties;
    if (cells.size() == expected) return;
    throw Error(fmt::format("the row has {} values, but the first, on line {}, has {}{}", cells.size(),
                            table.lines.front(), expected,
                            table.ties.empty() ? "" : "; write -1 for a missing neighbour"));
  }
  if (cells.size() == kColumns.size() || cells.size() == with_ties) return;
  throw Error(fmt::format("the row has {} values; it needs x y z vx vy vz{}, then either num_nn = {} indices or none",
                          cells.size(), settings.dimension == 2 ? " (also in two dimensions)" : "",
                          settings.ties_per_bead));
}

Atom read_bead(const Cells& cells, const Box& box) {
  Atom bead;
  for (int axis = 0; axis < 3; ++axis) {
    bead.position[axis] = io::to_real(cells[axis], kColumns[axis]);
    bead.velocity[axis] = io::to_real(cells[3 + axis], kColumns[3 + axis]);
  }
  if (box.dimension == 2 && (bead.position[2] != 0 || bead.velocity[2] != 0)) {
    throw Error("z and vz must be 0 when dim is 2");
  }
  Vec3<std::int32_t> periods{};
  box.wrap(bead.position, periods);
  return bead;
}

/// numpy.savetxt writes an index as 1.000000000000000000e+00.
std::int32_t read_index(std::string_view cell, int beads) {
  const double index = io::to_real(cell, "a neighbour index");
  if (index != std::floor(index) || index < kNoTie || index >= beads) {
    throw Error(fmt::format("a neighbour index must be a whole number from 0 to {}, or -1 for none, not `{}`",
                            beads - 1, io::excerpt(cell)));
  }
  return static_cast<std::int32_t>(index);
}

void add_row(const Cells& cells, std::size_t line, const Settings& settings, BeadTable& table) {
  if (std::ssize(table.beads) == settings.beads) {
    throw Error(fmt::format("the table has more rows than N = {}; the first is on line {}", settings.beads,
                            table.lines.front()));
  }
  check_width(cells, settings, table);
  table.beads.push_back(read_bead(cells, box_of(settings)));
  table.beads.back().id = static_cast<AtomId>(table.beads.size());
  table.lines.push_back(line);
  for (std::size_t column = kColumns.size(); column < cells.size(); ++column) {
    table.ties.push_back(read_index(cells[column], settings.beads));
  }
}

void check_beads_apart(const BeadTable& table, const Settings& settings) {
  const auto place = [&](std::size_t bead) {
    const Vec3<double>& position = table.beads[bead].position;
    return std::tuple(position[0], position[1], position[2]);
  };
  std::vector<std::size_t> order(table.beads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, place);
  const auto twin = std::ranges::adjacent_find(order, {}, place);
  if (twin == order.end()) return;
  throw Error(fmt::format("{}:{}: bead {} lies on bead {} (line {}) in a periodic box of side {}", settings.input,
                          table.lines[twin[1]], twin[1], twin[0], table.lines[twin[0]], settings.box_side));
}

}  // namespace

Box box_of(const Settings& settings) {
  const double side = settings.box_side;
  if (settings.dimension == 2) return {.dimension = 2, .lo = {0, 0, -0.5}, .hi = {side, side, 0.5}};
  return {.dimension = 3, .lo = {0, 0, 0}, .hi = {side, side, side}};
}

BeadTable read_bead_table(const Settings& settings) {
  io::LineReader reader(settings.input);
  BeadTable table;
  Cells cells;
  std::size_t last_heading = 0;
  while (const auto line = reader.next()) {
    split_cells(*line, cells);
    if (cells.empty()) continue;
    try {
      if (table.beads.empty() && is_heading(cells)) {
        check_heading(cells);
        last_heading = reader.line_number();
      } else {
        add_row(cells, reader.line_number(), settings, table);
      }
    } catch (const Error& error) {
      reader.fail(error.what());
    }
  }
  if (std::ssize(table.beads) < settings.beads) {
    reader.fail(fmt::format(
        "the table ends after {} rows, but N is {}{}", table.beads.size(), settings.beads,
        last_heading == 0 ? "" : fmt::format("; line {} starts with text and is taken as a header", last_heading)));
  }
  check_beads_apart(table, settings);
  return table;
}

void write_bead_table(const std::string& path, const Atoms& beads, const Ties& ties) {
  const std::size_t ties_per_bead = ties.size() / beads.size();
  write_atomically(path, [&](io::OutputFile& file) {
    const io::NumberFormat all_digits("%.16e ");
    std::string row;
    for (std::size_t bead = 0; bead < beads.size(); ++bead) {
      row.clear();
      for (const double value : beads[bead].position.component) all_digits.append_to(row, value);
      for (const double value : beads[bead].velocity.component) all_digits.append_to(row, value);
      for (std::size_t tie = 0; tie < ties_per_bead; ++tie) {
        io::append_integer(row, ties[(bead * ties_per_bead) + tie]);
        row += ' ';
      }
      row.back() = '\n';
      file.write(row);
    }
  });
}

}  // namespace lockstep::network
