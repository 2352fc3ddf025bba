#include "lockstep/script/files/dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/engine/blow_up.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/pictures/image_dump.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

/// Puts the values of the members into `room`, row by row.
void gather(Session& session, const Dump& dump, const std::vector<std::size_t>& members, std::span<double> room) {
  const std::vector<AtomAttribute> attributes = dump.attributes();
  std::vector<std::pair<std::size_t, const io::AtomColumn*>> properties;
  for (std::size_t column = 0; column < attributes.size(); ++column) {
    if (attributes[column].property != nullptr) {
      properties.emplace_back(column, attributes[column].property);
      continue;
    }
    const std::vector<double> values = attributes[column].values(session, dump.group);
    for (std::size_t row = 0; row < members.size(); ++row)
      room[row * attributes.size() + column] = values[members[row]];
  }
  // One pass over the atoms for all their properties, since the run waits for this.
  const System& system = session.workspace.simulation.system();
  double* row = room.data();
  const bool wraps = dump.wraps && system.box.is_loose;
  Atom wrapped;
  for (const std::size_t index : members) {
    if (wraps) {
      wrapped = system.atoms[index];
      system.box.wrap(wrapped.position, wrapped.image);
    }
    const Atom& atom = wraps ? wrapped : system.atoms[index];
    for (const auto& [column, property] : properties) {
      row[column] = property->value(system, atom);
      if (std::isfinite(row[column])) continue;
      throw BlowUp(fmt::format("{} of atom {} is not finite at step {}: the run has blown up", property->name, atom.id,
                               session.workspace.simulation.step()),
                   session.workspace.simulation.step());
    }
    row += attributes.size();
  }
}

}  // namespace

std::vector<AtomAttribute> Dump::attributes() const {
  if (style == DumpStyle::custom) return custom_attributes;
  Names names{"element", "x", "y", "z"};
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
    attribute.resolved(session);
    const auto heading = headings.find(layout.columns.size());
    layout.columns.push_back({heading == headings.end() ? attribute.name : heading->second, attribute.kind()});
  }
  layout.elements = elements;
  while (std::ssize(layout.elements) < workspace.definition().atom_types()) {
    layout.elements.push_back(style == DumpStyle::xyz ? std::to_string(layout.elements.size() + 1) : "C");
  }
  if (!region.empty()) workspace.region(region);
  if (!skip_variable.empty()) variable_shape(session, skip_variable);
  for (const Threshold& threshold : thresholds) threshold.attribute().resolved(session);
  writer.prepare(layout);
  if (image) return image->prepare(*this);
  if (!last_written) writer.room_for(layout, Groups::members(workspace.definition().atoms, group).size());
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

std::vector<std::size_t> Dump::chosen_atoms(Session& session) {
  const Workspace& workspace = session.workspace;
  const Atoms& atoms = workspace.simulation.system().atoms;
  std::vector<std::size_t> members = Groups::members(atoms, group);
  if (!region.empty()) {
    const Region& inside = workspace.region(region);
    std::erase_if(members, [&](std::size_t index) { return !inside.contains(atoms[index].position); });
  }
  for (Threshold& threshold : thresholds) threshold.filter(session, group, members);
  return members;
}

void Dump::write_frame(Session& session) {
  const Workspace& workspace = session.workspace;
  const std::int64_t step = workspace.simulation.step();
  if (step < delay || last_written == step) return;
  if (!skip_variable.empty() && variable_number(session, skip_variable) != 0) return;
  const std::vector<std::size_t> members = chosen_atoms(session);
  if (image) {
    image->start_frame(session, *this, members);
  } else {
    gather(session, *this, members, writer.room_for(layout, members.size()));
    const System& system = workspace.simulation.system();
    writer.write(layout, {step, workspace.time(), system.box, system.units.name});
  }
  last_written = step;
}

}  // namespace lockstep::script
