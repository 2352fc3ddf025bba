#include "lockstep/io/dump_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

constexpr std::int64_t kLargestStep = std::int64_t{1} << 53;
constexpr std::int64_t kMostPeriods = 1'000'000'000;

template <auto Member, int Axis>
constexpr DumpField component(std::string_view name) {
  return {name, Axis,
          [](std::string_view word, Atom& atom) {
            auto& value = (atom.*Member)[Axis];
            if constexpr (std::is_same_v<decltype(value), double&>) {
              value = to_real(word, "each value");
            } else {
              value = static_cast<std::int32_t>(to_integer(word, "an image flag", -kMostPeriods, kMostPeriods));
            }
          },
          [](const Atom& from, Atom& to) { (to.*Member)[Axis] = (from.*Member)[Axis]; }};
}

constexpr DumpField kFields[] = {
    component<&Atom::position, 0>("x"),
    component<&Atom::position, 1>("y"),
    component<&Atom::position, 2>("z"),
    component<&Atom::velocity, 0>("vx"),
    component<&Atom::velocity, 1>("vy"),
    component<&Atom::velocity, 2>("vz"),
    component<&Atom::force, 0>("fx"),
    component<&Atom::force, 1>("fy"),
    component<&Atom::force, 2>("fz"),
    component<&Atom::image, 0>("ix"),
    component<&Atom::image, 1>("iy"),
    component<&Atom::image, 2>("iz"),
    {"q", -1, [](std::string_view word, Atom& atom) { atom.charge = to_real(word, "a charge"); },
     [](const Atom& from, Atom& to) { to.charge = from.charge; }},
};

/// The first column that holds the coordinate scaled or unwrapped, and the letters that say which.
std::pair<std::size_t, std::string_view> other_coordinate(const std::vector<std::string>& labels,
                                                          std::string_view name) {
  for (std::size_t column = 0; column < labels.size(); ++column) {
    if (!labels[column].starts_with(name)) continue;
    const std::string_view suffix = std::string_view(labels[column]).substr(name.size());
    if (suffix == "s" || suffix == "u" || suffix == "su") return {column, suffix};
  }
  return {labels.size(), ""};
}

/// The line of each row is kept only for this message.
void require_distinct_ids(std::vector<std::pair<AtomId, std::size_t>> ids_and_lines, const std::string& file) {
  if (!std::ranges::is_sorted(ids_and_lines)) std::ranges::sort(ids_and_lines);
  const auto twin = std::ranges::adjacent_find(ids_and_lines, {}, &std::pair<AtomId, std::size_t>::first);
  if (twin == ids_and_lines.end()) return;
  throw Error(
      fmt::format("{}:{}: atom id {} is used on line {} already", file, twin[1].second, twin->first, twin->second));
}

}  // namespace

std::span<const DumpField> dump_fields() { return kFields; }

template <class Parse>
auto DumpReader::at_line(const Parse& parse) const {
  try {
    return parse();
  } catch (const Error& error) {
    lines_.fail(error.what());
  }
}

DumpReader::DumpReader(std::vector<std::string> paths, DumpReading how)
    : paths_(std::move(paths)), how_(std::move(how)), lines_(paths_.front()) {
  for (const std::string& path : std::span(paths_).subspan(1)) std::ignore = LineReader(path);
}

bool DumpReader::next_words() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    split_words(*line, words_);
    if (!words_.empty()) return true;
  }
  return false;
}

void DumpReader::require_words(std::string_view what) {
  if (!next_words()) lines_.fail(fmt::format("the file ends within a frame, before {}", what));
}

std::string_view DumpReader::only_word(std::string_view what) {
  require_words(what);
  if (words_.size() != 1) lines_.fail(fmt::format("this line must hold {} alone", what));
  return words_[0];
}

bool DumpReader::is_item(std::string_view item) const {
  return words_.size() >= 2 && words_[0] == "ITEM:" && words_[1] == item.substr(0, item.find(' '));
}

void DumpReader::require_item(std::string_view item) {
  const std::string line = fmt::format("`ITEM: {}`", item);
  require_words(line);
  if (!is_item(item)) lines_.fail(line + " must come here");
}

void DumpReader::read_native_header() {
  while (is_item("UNITS") || is_item("TIME")) {
    if (is_item("UNITS")) {
      header_.units = only_word("the units");
    } else {
      only_word("the time");
    }
    require_words("`ITEM: TIMESTEP`");
  }
  if (!is_item("TIMESTEP")) {
    lines_.fail(frames_begun_ == 0 ? "a dump begins with `ITEM: TIMESTEP`; for an XYZ file add `box no format xyz`"
                                   : fmt::format("`ITEM: TIMESTEP` must come here, after the {} atoms of step {}",
                                                 rows_, header_.step));
  }
  const std::string_view step = only_word("the step");
  header_.step = at_line([&] { return to_integer(step, "the step", 0, kLargestStep); });
  require_item("NUMBER OF ATOMS");
  const std::string_view rows = only_word("the number of atoms");
  rows_ = at_line([&] { return to_integer(rows, "the number of atoms", 0, kLargestAtomId); });
  read_box();
  require_item("ATOMS");
  labels_.assign(words_.begin() + 2, words_.end());
}

void DumpReader::read_box() {
  require_item("BOX BOUNDS");
  const std::size_t count = words_.size();
  if (count > 3 && words_[3] == "abc")
    lines_.fail("general triclinic boxes are not supported; write the dump with `triclinic/general no`");
  Box box;
  box.is_triclinic = count > 3 && words_[3] == "xy";
  header_.boundary = count >= (box.is_triclinic ? 9 : 6)
                         ? fmt::format("{} {} {}", words_[count - 3], words_[count - 2], words_[count - 1])
                         : "";
  const auto require_length = [&](int axis) {
    if (!(box.length(axis) > 0) || !std::isfinite(box.length(axis)))
      lines_.fail(box.is_triclinic ? "the upper bound must be above the lower, by more than the tilts"
                                   : "the upper bound must be above the lower");
  };
  for (int axis = 0; axis < 3; ++axis) {
    require_words("the bounds of the box");
    if (words_.size() != (box.is_triclinic ? 3 : 2))
      lines_.fail(
          fmt::format("this line must hold the lower and the upper bound{}", box.is_triclinic ? ", and a tilt" : ""));
    at_line([&] {
      box.lo[axis] = to_real(words_[0], "a bound");
      box.hi[axis] = to_real(words_[1], "a bound");
      if (box.is_triclinic) box.tilt[axis] = to_real(words_[2], "a tilt");
    });
    require_length(axis);
  }
  // The file has the block around the box.
  for (int which = 2; which >= 0; --which) {
    const int axis = kTiltAxes[which][0];
    (box.tilt[which] < 0 ? box.lo : box.hi)[axis] -= box.tilt[which];
    require_length(axis);
  }
  header_.box = box;
}

void DumpReader::read_xyz_header() {
  header_.step = frames_begun_;
  rows_ = at_line([&] { return to_integer(words_[0], "the number of atoms that begins a frame", 0, kLargestAtomId); });
  if (words_.size() > 1) lines_.fail("the number of atoms must begin a frame, on a line of its own");
  if (!lines_.next()) lines_.fail("the file ends within a frame, before its comment");
  labels_ = {"type", "x", "y", "z"};
}

std::optional<std::int64_t> DumpReader::next_step() {
  while (rows_left_ > 0) next_row();
  while (!next_words()) {
    if (next_path_ == paths_.size()) return std::nullopt;
    lines_ = LineReader(paths_[next_path_++]);
  }
  if (how_.format == DumpFormat::xyz) {
    read_xyz_header();
  } else {
    read_native_header();
  }
  ++frames_begun_;
  rows_left_ = rows_;
  return header_.step;
}

void DumpReader::next_row() {
  if (!next_words() || words_[0] == "ITEM:") {
    lines_.fail(
        fmt::format("the frame of step {} ends after {} of its {} atoms", header_.step, rows_ - rows_left_, rows_));
  }
  --rows_left_;
}

/// The number of labels if there is no such column.
std::size_t DumpReader::column_of(std::string_view name) const {
  const auto label = how_.labels.find(name);
  return std::ranges::find(labels_, label == how_.labels.end() ? name : label->second) - labels_.begin();
}

DumpReader::Columns DumpReader::find_columns(DumpFrame& frame) const {
  const auto require = [&](std::size_t column, std::string_view name) {
    if (column < labels_.size()) return column;
    const auto label = how_.labels.find(name);
    lines_.fail(label != how_.labels.end()
                    ? fmt::format("there is no column `{}`", label->second)
                    : fmt::format("there is no column for `{0}`; `label {0} COLUMN` can name another", name));
  };
  Columns columns;
  if (how_.format == DumpFormat::native) columns.id = require(column_of("id"), "id");
  if (how_.atom_types > 0) columns.type = require(column_of("type"), "type");
  std::optional<std::string_view> kind;
  for (const DumpField* const field : how_.fields) {
    std::size_t column = column_of(field->name);
    std::string_view suffix;
    if (how_.labels.contains(field->name)) {
      suffix = std::array{"u", "su", "", "s"}[(how_.wrapped ? 2 : 0) + (how_.scaled ? 1 : 0)];
    } else if (field->is_coordinate() && column == labels_.size()) {
      std::tie(column, suffix) = other_coordinate(labels_, field->name);
    }
    columns.of_fields.push_back(require(column, field->name));
    if (!field->is_coordinate()) continue;
    if (kind.value_or(suffix) != suffix) lines_.fail("x, y and z must be all scaled or not, and all wrapped or not");
    kind = suffix;
  }
  columns.are_scaled = kind.value_or("").starts_with('s');
  const auto reads = [&](int axis) { return std::ranges::count(how_.fields, &kFields[axis]) > 0; };
  for (int which = 0; which < 3 && columns.are_scaled; ++which) {
    const auto [moved, leaned] = kTiltAxes[which];
    if (header_.box.tilt[which] == 0 || !reads(moved) || reads(leaned)) continue;
    lines_.fail(fmt::format("in this tilted box a scaled {} needs {} among the fields", "xyz"[moved], "xyz"[leaned]));
  }
  frame.is_unwrapped = kind.value_or("").ends_with('u');
  return columns;
}

Atom DumpReader::parse_row(const Columns& columns, std::int64_t row) const {
  const bool is_native = how_.format == DumpFormat::native;
  if (words_.size() < labels_.size() || (is_native && words_.size() > labels_.size())) {
    throw Error(fmt::format("this row has {} values for {} columns", words_.size(), labels_.size()));
  }
  Atom atom;
  atom.id = static_cast<AtomId>(is_native ? to_integer(words_[columns.id], "the atom id", 1, kLargestAtomId) : row + 1);
  if (how_.atom_types > 0)
    atom.type = static_cast<int>(to_integer(words_[columns.type], "the atom type", 1, how_.atom_types));
  for (std::size_t index = 0; index < how_.fields.size(); ++index) {
    how_.fields[index]->parse(words_[columns.of_fields[index]], atom);
  }
  if (!columns.are_scaled) return atom;
  const Vec3<double> position = position_at(header_.box, atom.position);
  for (const DumpField* const field : how_.fields) {
    if (field->is_coordinate()) atom.position[field->axis] = position[field->axis];
  }
  return atom;
}

DumpFrame DumpReader::read() {
  DumpFrame frame = header_;
  const Columns columns = find_columns(frame);
  // A row takes at least two bytes a column, which bounds what a false count can reserve.
  const std::uintmax_t most_rows = lines_.size_in_bytes().value_or(0) / (2 * labels_.size());
  frame.atoms.reserve(std::min<std::uintmax_t>(rows_, most_rows));
  std::vector<std::pair<AtomId, std::size_t>> ids_and_lines;
  for (std::int64_t row = 0; row < rows_; ++row) {
    next_row();
    frame.atoms.push_back(at_line([&] { return parse_row(columns, row); }));
    ids_and_lines.emplace_back(frame.atoms.back().id, lines_.line_number());
  }
  require_distinct_ids(std::move(ids_and_lines), lines_.name());
  return frame;
}

}  // namespace lockstep::io
