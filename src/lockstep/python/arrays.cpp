#include "lockstep/python/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/model/box_changes.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/computes/kept_columns.hpp"
#include "lockstep/script/reference.hpp"
#include "lockstep/script/session.hpp"
#include "lockstep/script/suggestion.hpp"

namespace lockstep::python {
namespace {

using script::Reference;
using script::Session;

Matrix by_rows(const script::Columns& columns) {
  Matrix matrix{std::vector<double>(columns.size() * columns.at(0).size()), columns.size()};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < columns[column].size(); ++row)
      matrix.values.at(row * matrix.columns + column) = columns[column][row];
  }
  return matrix;
}

Matrix read_property(Session& session, const std::string& name) {
  const io::AtomColumn* const property = io::find_atom_column(name);
  if (property == nullptr) {
    script::Names names;
    for (const io::AtomColumn& column : io::atom_columns()) names.push_back(column.name);
    throw Error(script::unsupported("property of atoms", name, names));
  }
  if (name == "fx" || name == "fy" || name == "fz") session.ensure_forces();
  const System& system = session.workspace.simulation.system();
  Matrix matrix;
  matrix.values.reserve(system.atoms.size());
  for (const Atom& atom : system.atoms) matrix.values.push_back(property->value(system, atom));
  return matrix;
}

void require_row_for_each(const Atoms& atoms, std::size_t rows) {
  if (rows != atoms.size()) throw Error(fmt::format("there are {} atoms, and values for {}", atoms.size(), rows));
}

int whole(double value, std::string_view what, double least, double most) {
  if (value >= least && value <= most && value == std::trunc(value)) return static_cast<int>(value);
  throw Error(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most, value));
}

void assign(const System& system, Atom& atom, std::string_view name, double value) {
  constexpr double kLargestImage = 1e6;
  if (!std::isfinite(value)) throw Error(fmt::format("`{}` must be finite, not {}", name, value));
  const int axis = name.back() - 'x';
  if (name == "type") {
    atom.type = whole(value, "the type", 1, system.atom_types());
  } else if (name == "mol") {
    atom.molecule = whole(value, "the molecule", 0, kLargestAtomId);
  } else if (name == "q") {
    atom.charge = value;
  } else if (name == "x" || name == "y" || name == "z") {
    atom.position[axis] = value;
  } else if (name == "vx" || name == "vy" || name == "vz") {
    if (value != 0 && axis >= system.box.dimension) throw Error("a two-dimensional system has no velocity along z");
    atom.velocity[axis] = value;
  } else if (name == "ix" || name == "iy" || name == "iz") {
    if (value != 0 && !system.box.is_periodic(axis)) throw Error("an axis that is not periodic has no image but 0");
    atom.image[axis] = whole(value, "an image count", -kLargestImage, kLargestImage);
  } else {
    throw Error(fmt::format("`{}` cannot be set", name));
  }
}

/// Returns whether any bit has changed.
bool assign(const System& system, io::AtomStyle style, Atoms& atoms, const Properties& properties) {
  const std::vector<std::string>& names = properties.names;
  require_row_for_each(atoms, properties.values.size() / names.size());
  if (std::ranges::count(names, "mol") > 0) io::require_molecules(style);
  if (std::ranges::count(names, "q") > 0) io::require_charges(style);
  const bool moves = std::ranges::count(names, "x") > 0;
  std::vector<const io::AtomColumn*> readers(names.size());
  std::ranges::transform(names, readers.begin(), io::find_atom_column);

  bool has_changed = false;
  auto value = properties.values.begin();
  for (Atom& atom : atoms) {
    try {
      for (std::size_t column = 0; column < names.size(); ++column, ++value) {
        const double before = readers[column] == nullptr ? 0 : readers[column]->value(system, atom);
        assign(system, atom, names[column], *value);
        has_changed |= std::bit_cast<std::uint64_t>(before) != std::bit_cast<std::uint64_t>(*value);
      }
      if (!moves) continue;
      system.box.wrap(atom.position, atom.image);
      if (system.box.has_lost(atom.position)) throw Error("it lies outside the box, beyond a fixed face");
    } catch (const Error& error) {
      throw Error(fmt::format("atom {}, in row {}: {}", atom.id, &atom - atoms.data(), error.what()));
    }
  }
  return has_changed;
}

void add_links(System& system, LinkKind kind, std::span<const double> rows) {
  const std::size_t width = 1 + atoms_in(kind);
  require_room_for_bonds(static_cast<double>(rows.size()) / static_cast<double>(width));
  for (std::size_t row = 0; row < rows.size() / width; ++row) {
    const std::span<const double> numbers = rows.subspan(row * width, width);
    try {
      LinkAtoms ids{};
      for (std::size_t end = 1; end < width; ++end)
        ids[end - 1] = 1 + whole(numbers[end] - 1, "the index of an atom", 0, std::ssize(system.atoms) - 1.0);
      require_distinct(kind, ids);
      add_link(system, kind, whole(numbers[0], "the type", 1, system.types_of(kind)), ids);
    } catch (const Error& error) {
      throw Error(fmt::format("the {} in row {}: {}", name_of(kind), row, error.what()));
    }
  }
}

}  // namespace

Matrix read_per_atom(Session& session, const std::string& word, const std::string& group) {
  session.workspace.require_box();
  if (!Reference::begins(word)) return read_property(session, word);
  Reference reference = Reference::parse(word);
  if (reference.kind != Reference::Kind::variable && reference.indices.empty() && !reference.range) {
    const script::Offer offer = producer_of(session, reference).offer();
    if (!offer.atom_vector && offer.atom_columns > 0) reference = Reference::parse(word + "[*]");
  }
  if (!reference.range) return {per_atom_of(session, reference, session.workspace.groups.find(group))};
  script::Columns columns;
  for (const Reference& one : spread(session, reference, script::Spread::atom_columns))
    columns.push_back(per_atom_of(session, one));
  return by_rows(columns);
}

Matrix read_vector(Session& session, const std::string& word) { return {vector_of(session, Reference::parse(word))}; }

Matrix read_array(Session& session, const std::string& word) {
  const Reference reference = Reference::parse(word.ends_with(']') ? word : word + "[*]");
  script::Columns columns;
  for (const Reference& one : spread(session, reference, script::Spread::columns))
    columns.push_back(vector_of(session, one));
  return by_rows(columns);
}

Matrix read_links(Session& session, LinkKind kind) {
  Matrix matrix{{}, static_cast<std::size_t>(1 + atoms_in(kind))};
  visit_links(session.workspace.simulation.system(), kind, [&](const auto& active, const auto& /*idle*/) {
    for (const auto& link : active) {
      matrix.values.push_back(link.type);
      for (const auto end : listed_ends_of(link)) matrix.values.push_back(link.*end);
    }
  });
  return matrix;
}

void write_properties(Session& session, const Properties& properties) {
  script::Workspace& workspace = session.workspace;
  workspace.require_box();
  const System& system = workspace.simulation.system();
  Atoms atoms = system.atoms;
  if (!assign(system, workspace.atom_style, atoms, properties)) return;
  workspace.edit().atoms = std::move(atoms);
  settle_masses(workspace.edit());
}

void add_to_group(Session& session, const std::string& name, std::span<const double> is_member) {
  const GroupMask group = session.workspace.groups.find(name);
  const Atoms& atoms = session.workspace.definition().atoms;
  require_row_for_each(atoms, is_member.size());
  std::vector<GroupMask> groups(atoms.size());
  for (std::size_t index = 0; index < atoms.size(); ++index)
    groups[index] = atoms[index].groups | (is_member[index] != 0 ? group : 0);
  session.workspace.simulation.set_groups(groups);
}

void store_in_fix(Session& session, const std::string& id, std::span<const double> values) {
  require_row_for_each(session.workspace.definition().atoms, values.size());
  script::KeptColumns(session.workspace.fix(id).identity(), 1).set(session, 0, {values.begin(), values.end()});
}

void create_system(Session& session, const NewSystem& given) {
  script::Workspace& workspace = session.workspace;
  workspace.require_no_box();
  System system = workspace.definition();
  Box& box = system.box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] = given.box.at(axis);
    box.hi[axis] = given.box.at(3 + axis);
    box.tilt[axis] = given.box.at(6 + axis);
  }
  box.is_triclinic = box.is_tilted();
  open_box(box);

  io::TypeCounts types{.atom = whole(given.types.at(0), "the number of atom types", 1, kMostAtomTypes)};
  for (const LinkKind kind : kLinkKinds) {
    types.of(kind) = whole(given.types.at(1 + static_cast<int>(kind)), "a number of types", 0, kMostBondTypes);
    if (types.of(kind) > 0) io::require_links(workspace.atom_style, kind);
  }
  io::set_types(system, types, workspace.atom_style);

  const std::size_t count = given.atoms.values.size() / given.atoms.names.size();
  require_room_for_atoms(static_cast<double>(count));
  system.atoms.resize(count);
  AtomId id = 0;
  for (Atom& atom : system.atoms) atom.id = ++id;
  assign(system, workspace.atom_style, system.atoms, given.atoms);
  for (const LinkKind kind : kLinkKinds) add_links(system, kind, given.links[static_cast<int>(kind)]);
  settle_masses(system);
  shrink_box(system);
  workspace.edit() = std::move(system);
  workspace.has_box = true;
}

}  // namespace lockstep::python
