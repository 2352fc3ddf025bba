#pragma once

// What the commands that build a system share.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/script/registry.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {

std::vector<Command> lattice_commands();
std::vector<Command> region_commands();
std::vector<Command> group_commands();
std::vector<Command> change_box_commands();
std::vector<Command> set_commands();
std::vector<Command> displace_commands();
std::vector<Command> delete_atom_commands();
std::vector<Command> bond_commands();

void log_box(Session& session, std::string_view prefix);

/// The box and the counts of atoms, bonds, angles, dihedrals and impropers.
void log_contents(Session& session);

using Faces = Vec3<std::array<Face, 2>>;

Faces parse_faces(Arguments& arguments);

/// Takes `extra/bond/per/atom N` or the like: room that LAMMPS must be told of, and that grows here as needed.
bool accept_capacity_hint(Arguments& arguments);

/// Takes the count after a keyword that ends in `KIND/types`.
void parse_type_count(Arguments& arguments, std::string_view keyword, io::TypeCounts& counts);

/// Throws Error if the atom style has no room for these types.
void require_style_for(const Workspace& workspace, const io::TypeCounts& counts);

/// Of atoms, ascending.
using Indices = std::vector<std::size_t>;
using Selection = std::function<Indices(Session&)>;

template <class Test>
Indices indices_where(std::size_t count, const Test& test) {
  Indices indices;
  for (std::size_t index = 0; index < count; ++index) {
    if (test(index)) indices.push_back(index);
  }
  return indices;
}

/// Of the items that pass the test.
template <class Item, class Test>
Indices indices_where(Tour<Item>&& items, const Test& test) {
  Indices indices;
  for (std::size_t index = 0; const Item& item : items) {
    if (test(item)) indices.push_back(index);
    ++index;
  }
  return indices;
}

Indices members_of(const LongList<Atom>& atoms, GroupMask group);

double parse_fraction(Arguments& arguments);

/// For Ranmar.
std::int32_t parse_short_seed(Arguments& arguments);

/// An exact number of things to choose at random, given as a count or as a fraction.
class Share {
 public:
  Share(Arguments& arguments, bool is_fraction);

  std::size_t wanted_of(std::size_t count) const;

  /// Numbers below `count`, ascending. Throws Error if there are too few.
  Indices draw(std::size_t count, std::int32_t seed) const;

 private:
  bool is_fraction_;
  double amount_;
};

/// Throws Error unless the atom style and the box have such a type.
void require_link_type(const Workspace& workspace, LinkKind kind, int type);

/// The kind whose name ends the word, as in `single/bond`.
std::optional<LinkKind> link_kind_in(std::string_view word);

/// first, first + stride, ... up to last.
struct Sequence {
  std::int64_t first = 0;
  std::int64_t last = std::numeric_limits<AtomId>::max();
  std::int64_t stride = 1;
};

Selection select_in_group(const std::string& name);
Selection select_in_region(const std::string& name);

/// The atoms for which an atom-style variable is not 0.
Selection select_by_variable(const std::string& name);

/// `property` is `type`, `mol` or `molecule`, or else the id.
Selection select_by_value(std::string_view property, const std::vector<Sequence>& sequences);

/// The atoms and all others of their molecules. Molecule 0 is no molecule.
Indices with_their_molecules(const LongList<Atom>& atoms, const Indices& chosen);

}  // namespace lockstep::script
