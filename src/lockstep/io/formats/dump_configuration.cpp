#include <algorithm>
#include <utility>

#include "lockstep/io/dump_reader.hpp"
#include "lockstep/io/formats/readers.hpp"
#include "lockstep/model/limits.hpp"

namespace lockstep::io {
namespace {

bool holds_field(const std::string& label, const DumpField& field) {
  if (label == field.name) return true;
  const std::string name(field.name);
  return field.is_coordinate() && (label == name + 's' || label == name + 'u' || label == name + "su");
}

/// The columns that it leaves out go to `unread`.
DumpReading reading_of_all(const std::vector<std::string>& labels, std::vector<std::string>& unread) {
  DumpReading reading;
  const auto has = [&](const DumpField& field) {
    return std::ranges::any_of(labels, [&](const std::string& label) { return holds_field(label, field); });
  };
  for (const DumpField& field : dump_fields()) {
    if (has(field) || field.name == "x" || field.name == "y") reading.fields.push_back(&field);
  }
  for (const std::string& label : labels) {
    if (label == "type") reading.atom_types = kMostAtomTypes;
    const bool is_read =
        std::ranges::any_of(dump_fields(), [&](const auto& field) { return holds_field(label, field); });
    if (!is_read && label != "id" && label != "type") unread.push_back(label);
  }
  return reading;
}

}  // namespace

Configuration read_dump_configuration(const std::string& path, const ConfigurationReading& how) {
  // The columns may change from one frame to the next.
  std::vector<std::pair<std::int64_t, std::vector<std::string>>> labels_from_frame;
  std::int64_t frames = 0;
  for (DumpReader survey({path}, {}); survey.next_step(); ++frames) {
    if (frames == 0 || labels_from_frame.back().second != survey.labels()) {
      labels_from_frame.emplace_back(frames, survey.labels());
    }
  }
  Configuration configuration;
  const std::int64_t chosen = chosen_frame(path, frames, how, configuration);
  while (labels_from_frame.back().first > chosen) labels_from_frame.pop_back();
  std::vector<std::string> unread;
  DumpReader reader({path}, reading_of_all(labels_from_frame.back().second, unread));
  for (std::int64_t passed = 0; passed <= chosen; ++passed) reader.next_step();
  DumpFrame frame = reader.read();

  System& system = configuration.system;
  configuration.step = frame.step;
  system.units = chosen_units(frame.units, how);
  system.box = frame.box;
  for (std::size_t axis = 0; axis < 3 && 3 * axis < frame.boundary.size(); ++axis) {
    if (frame.boundary[3 * axis] != 'p') system.box.faces[static_cast<int>(axis)] = {Face::fixed, Face::fixed};
  }
  system.atoms = std::move(frame.atoms);
  if (frame.is_unwrapped) std::ranges::for_each(system.atoms, [](Atom& atom) { atom.image = {}; });
  warn_of_unread("columns", unread, configuration);
  assemble(path, {}, how, configuration);
  return configuration;
}

}  // namespace lockstep::io
