#pragma once

// Bonds, angles, dihedrals and impropers alike.

#include <array>
#include <cstddef>
#include <vector>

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

/// How many of its atoms pass `test(index)`.
template <class Link, class Test>
std::size_t count_ends(const Atoms& atoms, const Link& link, const Test& test) {
  std::size_t count = 0;
  for (const auto end : ends_of(link)) {
    const auto index = find_atom(atoms, link.*end);
    if (index && test(*index)) ++count;
  }
  return count;
}

/// Visits each list of links, those that are switched off too.
template <class Visit>
void for_each_link_list(System& system, const Visit& visit) {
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
  std::erase_if(system.idle_bonds, [](const Bond& bond) { return bond.type == 0; });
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
