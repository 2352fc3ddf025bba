#include "lockstep/io/dump_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "lockstep/io/formats/extxyz.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/box_shape.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {

std::string boundary_flags(const Box& box) {
  const auto letter = [&](int axis, int side) { return letter_of(box.faces[axis][side]); };
  return {letter(0, 0), letter(0, 1), ' ', letter(1, 0), letter(1, 1), ' ', letter(2, 0), letter(2, 1)};
}

std::string frame_header(const DumpLayout& layout, const FrameHeading& heading, std::size_t rows, bool is_first) {
  if (!layout.with_header) return "";
  if (layout.format == DumpFormat::xyz) {
    return fmt::format("{}\nAtoms. Timestep: {}{}\n", rows, heading.step,
                       layout.with_time ? fmt::format(" Time: {:.6f}", heading.time) : "");
  }
  if (layout.format == DumpFormat::extxyz)
    return fmt::format("{}\n{}\n", rows, extxyz_comment(heading, layout.properties));
  const std::string label = layout.format == DumpFormat::local ? layout.label : "ATOMS";
  std::string header;
  if (layout.with_units && is_first) header += fmt::format("ITEM: UNITS\n{}\n", heading.units);
  if (layout.with_time) header += fmt::format("ITEM: TIME\n{:.16g}\n", heading.time);
  const Box& box = heading.box;
  header += fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF {}\n{}\nITEM: BOX BOUNDS {}{}\n", heading.step, label,
                        rows, box.is_triclinic ? "xy xz yz " : "", boundary_flags(box));
  const auto [lo, hi] = bounds_of(box);
  for (int axis = 0; axis < 3; ++axis) {
    header += fmt::format("{:.16e} {:.16e}", lo[axis], hi[axis]);
    header += box.is_triclinic ? fmt::format(" {:.16e}\n", box.tilt[axis]) : "\n";
  }
  header += "ITEM: " + label;
  for (const DumpColumn& column : layout.columns) header.append(" ").append(column.heading);
  return header + '\n';
}

RowWriter::RowWriter(const DumpLayout& layout) : sort_column_(layout.sort_column) {
  if (std::abs(sort_column_) > std::ssize(layout.columns)) {
    throw Error(fmt::format("the dump is sorted by column {}, but it has only {}", std::abs(sort_column_),
                            layout.columns.size()));
  }
  for (const DumpColumn& column : layout.columns) {
    const std::size_t index = columns_.size();
    if (column.kind != DumpColumn::Kind::element) {
      const bool holds_integers = column.kind == DumpColumn::Kind::integer;
      columns_.push_back(
          {layout.formats.of_column(index, holds_integers, holds_integers ? "%d" : column.real_format), {}});
      continue;
    }
    columns_.push_back({NumberFormat("%d"), {}});
    for (const std::string& name : layout.elements) {
      columns_.back().words.push_back(layout.formats.word_in_column(index, name));
    }
  }
}

std::vector<std::size_t> RowWriter::row_order(std::span<const double> values) const {
  const std::size_t width = columns_.size();
  std::vector<std::size_t> rows(values.size() / width);
  std::iota(rows.begin(), rows.end(), 0);
  if (sort_column_ == 0) return rows;
  const std::size_t column = std::abs(sort_column_) - 1;
  const double sign = sort_column_ > 0 ? 1 : -1;
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return sign * values[row * width + column]; });
  return rows;
}

void RowWriter::write(std::span<const double> values, std::string& text, OutputFile& file) const {
  constexpr std::size_t kChunk = std::size_t{1} << 18;
  for (const std::size_t row : row_order(values)) {
    const double* value = values.data() + row * columns_.size();
    for (const Column& column : columns_) {
      if (column.words.empty()) {
        column.format.append_to(text, *value++);
      } else {
        text += column.words[static_cast<std::size_t>(*value++) - 1];
      }
      text += ' ';
    }
    text.back() = '\n';
    if (text.size() < kChunk) continue;
    file.write(text);
    text.clear();
  }
}

}  // namespace lockstep::io
