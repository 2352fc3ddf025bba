#pragma once

// Bonds, angles, dihedrals and impropers alike.

#include <array>
#include <cstddef>
#include <vector>

#include "lockstep/model/id_index.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// The members that name its atoms, the one that it belongs to first.
constexpr std::array<AtomId Bond::*, 2> ends_of(const Bond& /*bond*/) { return {&Bond::first, &Bond::second}; }
constexpr std::array<AtomId Angle::*, 3> ends_of(const Angle& /*angle*/) {
  return {&Angle::vertex, &Angle::first, &Angle::last};
}
constexpr std::array<AtomId Dihedral::*, 4> ends_of(const Dihedral& /*dihedral*/) {
  return {&Dihedral::second, &Dihedral::first, &Dihedral::third, &Dihedral::fourth};
}

/// The same, in the order of scripts and files.
constexpr std::array<AtomId Bond::*, 2> listed_ends_of(const Bond& bond) { return ends_of(bond); }
constexpr std::array<AtomId Angle::*, 3> listed_ends_of(const Angle& /*angle*/) {
  return {&Angle::first, &Angle::vertex, &Angle::last};
}
constexpr std::array<AtomId Dihedral::*, 4> listed_ends_of(const Dihedral& /*dihedral*/) {
  return {&Dihedral::first, &Dihedral::second, &Dihedral::third, &Dihedral::fourth};
}

constexpr int atoms_in(LinkKind kind) { return kind == LinkKind::improper ? 4 : static_cast<int>(kind) + 2; }

/// Calls `visit(active, idle)` with the two lists of a kind.
template <class AnySystem, class Visit>
auto visit_links(AnySystem& system, LinkKind kind, const Visit& visit) {
  if (kind == LinkKind::bond) return visit(system.bonds, system.idle_bonds);
  if (kind == LinkKind::angle) return visit(system.angles, system.idle_angles);
  const bool are_proper = kind == LinkKind::dihedral;
  return visit(are_proper ? system.dihedrals : system.impropers,
               are_proper ? system.idle_dihedrals : system.idle_impropers);
}

/// With those that are switched off.
std::size_t count_links(const System& system, LinkKind kind);

/// As many as a link of some kind has, in the order of scripts and files.
using LinkAtoms = std::array<AtomId, 4>;

/// Throws Error if it names an atom twice.
void require_distinct(LinkKind kind, const LinkAtoms& atoms);

void add_link(System& system, LinkKind kind, int type, const LinkAtoms& atoms);

/// How many of its atoms pass `test(index)`.
template <class Link, class Test>
std::size_t count_ends(const IdIndex& ids, const Link& link, const Test& test) {
  std::size_t count = 0;
  for (const auto end : ends_of(link)) {
    const auto index = ids.find(link.*end);
    if (index && test(*index)) ++count;
  }
  return count;
}

/// Visits each list of links, those that are switched off too.
template <class AnySystem, class Visit>
void for_each_link_list(AnySystem& system, const Visit& visit) {
  visit(system.bonds);
  visit(system.idle_bonds);
  visit(system.angles);
  visit(system.idle_angles);
  visit(system.dihedrals);
  visit(system.idle_dihedrals);
  visit(system.impropers);
  visit(system.idle_impropers);
}

/// Ends the exclusions that removed bonds have left behind.
inline void forget_removed_bonds(System& system) {
  system.idle_bonds.erase_if([](const Bond& bond) { return bond.type == 0; });
}

/// How many bonds apart two atoms are, for up to three. Bonds that are switched off count.
class BondDistances {
 public:
  explicit BondDistances(const System& system);

  /// Of two indices; 0 if they are further apart. Quick while `from` stays the same.
  int between(std::size_t from, std::size_t to);

 private:
  void explore(std::size_t from);

  std::vector<std::vector<std::size_t>> partners_;
  std::vector<int> steps_;
  std::vector<std::size_t> reached_;
};

}  // namespace lockstep
