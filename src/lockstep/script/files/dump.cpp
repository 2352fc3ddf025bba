#include "lockstep/script/files/dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "lockstep/engine/blow_up.hpp"
#include "lockstep/io/formats/extxyz.hpp"
#include "lockstep/io/formats/hoomd_schema.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/local/local_compute.hpp"
#include "lockstep/script/pictures/image_dump.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

double finite_value(const io::AtomColumn& property, const System& system, const Atom& atom, std::int64_t step) {
  const double value = property.value(system, atom);
  if (std::isfinite(value)) return value;
  throw BlowUp(
      fmt::format("{} of atom {} is not finite at step {}: the run has blown up", property.name, atom.id, step), step);
}

/// How many rows of a frame are held at once. On ranks that is one's share, if that is large.
std::size_t rows_at_once(const Dump& dump, const System& system, std::size_t rows) {
  constexpr std::size_t kLeastValues = std::size_t{1} << 19;
  const Depot* const depot = system.atoms.depot();
  if (depot == nullptr || !dump.layout.allows_parts()) return rows;
  return std::min(rows, std::max(rows / depot->holders() + 1, kLeastValues / dump.layout.columns.size()));
}

/// Hands the values of the chosen atoms to the writer, row by row.
void write_rows(Session& session, Dump& dump, const std::vector<bool>& is_chosen,
                const std::function<io::FrameHeading()>& make_heading) {
  const std::vector<AtomAttribute> attributes = dump.attributes();
  std::vector<std::pair<std::size_t, const io::AtomColumn*>> properties;
  std::vector<std::pair<std::size_t, std::vector<double>>> lists;
  for (std::size_t column = 0; column < attributes.size(); ++column) {
    if (attributes[column].property != nullptr) {
      properties.emplace_back(column, attributes[column].property);
    } else {
      lists.emplace_back(column, attributes[column].values(session, dump.group));
    }
  }
  const io::FrameHeading heading = make_heading();
  // One pass over the atoms for all their properties, since the run waits for this.
  const System& system = session.workspace.simulation.system();
  const auto rows = static_cast<std::size_t>(std::count(is_chosen.begin(), is_chosen.end(), true));
  const std::size_t part = rows_at_once(dump, system, rows);
  if (part < rows) {
    // A blow-up must not leave half a frame.
    for (std::size_t index = 0; const Atom& atom : system.atoms.each()) {
      if (!is_chosen[index++]) continue;
      for (const auto& [column, property] : properties) finite_value(*property, system, atom, heading.step);
    }
  }
  std::size_t rows_left = rows;
  std::span<double> room = dump.writer.room_for(dump.layout, part);
  const bool wraps = dump.wraps && system.box.is_loose;
  Atom wrapped;
  std::size_t next = 0;
  for (const Atom& stored : system.atoms.each()) {
    const std::size_t index = next++;
    if (!is_chosen[index]) continue;
    if (room.empty()) {
      dump.writer.write(dump.layout, heading, rows);
      room = dump.writer.room_for(dump.layout, std::min(part, rows_left));
    }
    if (wraps) {
      wrapped = stored;
      system.box.wrap(wrapped.position, wrapped.image);
    }
    const Atom& atom = wraps ? wrapped : stored;
    for (const auto& [column, values] : lists) room[column] = values[index];
    for (const auto& [column, property] : properties)
      room[column] = finite_value(*property, system, atom, heading.step);
    room = room.subspan(attributes.size());
    --rows_left;
  }
  dump.writer.write(dump.layout, heading, rows);
}

std::vector<std::size_t> indices_of(const std::vector<bool>& is_chosen) {
  return indices_where(is_chosen.size(), [&](std::size_t index) { return is_chosen[index]; });
}

void gather_local(Session& session, Dump& dump) {
  const std::vector<AtomAttribute>& attributes = dump.custom_attributes;
  Columns columns(attributes.size());
  std::optional<std::size_t> rows;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (attributes[column].name == "index") continue;
    columns[column] = local_values(session, attributes[column].reference);
    if (rows.value_or(columns[column].size()) != columns[column].size()) {
      throw Error(fmt::format("`{}` has {} rows, and the columns before it in the dump have {}",
                              attributes[column].name, columns[column].size(), rows.value_or(0)));
    }
    rows = columns[column].size();
  }
  const std::span<double> room = dump.writer.room_for(dump.layout, rows.value_or(0));
  for (std::size_t at = 0; at < room.size(); ++at) {
    const std::vector<double>& column = columns[at % columns.size()];
    const std::size_t row = at / columns.size();
    room[at] = column.empty() ? static_cast<double>(row + 1) : column[row];
  }
}

io::DumpColumn local_column(Session& session, const AtomAttribute& attribute) {
  if (attribute.name == "index") return {attribute.name, io::DumpColumn::Kind::integer};
  spread_local(session, attribute.reference);
  // With the usual six digits, ids above a million would be rounded.
  return {attribute.name, io::DumpColumn::Kind::real,
          local_compute_of(session, attribute.reference)->holds_integers() ? "%.10g" : "%g"};
}

struct XyzColumnGroup {
  std::string_view description;
  Names names;
};

std::vector<XyzColumnGroup> extxyz_columns(const Dump& dump) {
  std::vector<XyzColumnGroup> groups{{"species:S:1", {"element"}}, {":pos:R:3", {"x", "y", "z"}}};
  if (dump.with_velocities) groups.push_back({":vel:R:3", {"vx", "vy", "vz"}});
  if (dump.with_forces) groups.push_back({":forces:R:3", {"fx", "fy", "fz"}});
  if (dump.with_masses) groups.push_back({":mass:R:1", {"mass"}});
  if (dump.elements.empty()) groups.push_back({":type:I:1", {"type"}});
  return groups;
}

}  // namespace

std::vector<AtomAttribute> Dump::attributes() const {
  if (style == DumpStyle::custom || style == DumpStyle::local) return custom_attributes;
  Names names;
  if (style == DumpStyle::xyz) names = {"element", "x", "y", "z"};
  if (style == DumpStyle::dcd) names = unwraps ? Names{"xu", "yu", "zu"} : Names{"x", "y", "z"};
  if (style == DumpStyle::extxyz) {
    for (const XyzColumnGroup& columns : extxyz_columns(*this))
      names.insert(names.end(), columns.names.begin(), columns.names.end());
  }
  if (style == DumpStyle::atom) {
    names = scaled ? Names{"id", "type", "xs", "ys", "zs"} : Names{"id", "type", "x", "y", "z"};
    if (with_image) names.insert(names.end(), {"ix", "iy", "iz"});
  }
  std::vector<AtomAttribute> all;
  for (const std::string_view name : names) all.push_back(AtomAttribute::of_property(name));
  return all;
}

void Dump::prepare(Session& session) {
  const Workspace& workspace = session.workspace;
  layout.columns.clear();
  for (const AtomAttribute& attribute : attributes()) {
    if (style != DumpStyle::local) attribute.resolved(session);
    io::DumpColumn column =
        style == DumpStyle::local ? local_column(session, attribute) : io::DumpColumn{attribute.name, attribute.kind()};
    if (headings.contains(layout.columns.size())) column.heading = headings[layout.columns.size()];
    layout.columns.push_back(column);
  }
  layout.properties.clear();
  for (const XyzColumnGroup& columns : extxyz_columns(*this)) layout.properties += columns.description;
  layout.elements = elements;
  while (std::ssize(layout.elements) < workspace.definition().atom_types()) {
    const char* const symbol = style == DumpStyle::extxyz ? io::kNoSpecies : "C";
    layout.elements.push_back(style == DumpStyle::xyz ? std::to_string(layout.elements.size() + 1) : symbol);
  }
  if (!region.empty()) workspace.region(region);
  if (!skip_variable.empty()) variable_shape(session, skip_variable);
  for (const Threshold& threshold : thresholds) threshold.attribute().resolved(session);
  if (image) return image->prepare(*this);
  writer.prepare(layout);
  const System& system = workspace.definition();
  if (!last_written && !layout.columns.empty())
    writer.room_for(layout, rows_at_once(*this, system, count_members(system, group)));
}

void Dump::archive(Archive& archive) {
  std::span conditions(thresholds);
  archive("schedule", schedule)("last_written", last_written)("thresholds", conditions);
  if (image) archive("image", *image);
}

void Dump::close() {
  writer.close();
  if (image) image->finish(*this);
}

std::vector<bool> Dump::chosen_atoms(Session& session) {
  const Workspace& workspace = session.workspace;
  const LongList<Atom>& atoms = workspace.simulation.system().atoms;
  std::vector<bool> is_chosen(atoms.size(), true);
  if (group != kGroupAll || !region.empty()) {
    const AtomSelection selection{group, region.empty() ? Region{} : workspace.region(region)};
    for (auto flag = is_chosen.begin(); const Atom& atom : atoms.each()) *flag++ = selection.contains(atom);
  }
  for (Threshold& threshold : thresholds) threshold.filter(session, group, is_chosen);
  return is_chosen;
}

io::FrameHeading Dump::heading(Session& session) const {
  const Workspace& workspace = session.workspace;
  const System& system = workspace.simulation.system();
  io::FrameHeading made{workspace.simulation.step(), workspace.time(), system.box, system.units.name,
                        workspace.simulation.timestep()};
  if (style == DumpStyle::extxyz && workspace.progress.is_active) {
    made.potential_energy = number_of(session, {.id = "thermo_pe"});
    made.temperature = number_of(session, {.id = workspace.thermo.temperature});
  }
  return made;
}

void Dump::write_frame(Session& session) {
  const Workspace& workspace = session.workspace;
  const std::int64_t step = workspace.simulation.step();
  if (step < delay || last_written == step) return;
  if (!skip_variable.empty() && variable_number(session, skip_variable) != 0) return;
  if (image) {
    image->start_frame(session, *this, indices_of(chosen_atoms(session)));
  } else if (style == DumpStyle::gsd) {
    const std::vector<std::size_t> members = indices_of(chosen_atoms(session));
    writer.write_chunks(layout, step, io::hoomd_chunks(workspace.simulation.system(), members, {step, elements}));
  } else if (style == DumpStyle::local) {
    gather_local(session, *this);
    writer.write(layout, heading(session));
  } else {
    write_rows(session, *this, chosen_atoms(session), [&] { return heading(session); });
  }
  last_written = step;
}

}  // namespace lockstep::script
