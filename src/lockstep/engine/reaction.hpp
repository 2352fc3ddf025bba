#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "lockstep/model/bond_changes.hpp"

namespace lockstep {

/// Bonds of one type that form between near atoms of a group, or break when they are long. Each atom chooses its
/// nearest partner, or its longest bond, and only mutual choices count.
struct Reaction {
  struct Side {
    int type = 1;
    int most_bonds = 0;  ///< of the reaction's type; 0 for any number
    int sated_type = 1;  ///< which the atom takes when it gets its last bond
  };
  enum class Between : std::uint8_t { any_atoms, two_molecules, one_molecule };

  std::string id;  ///< two reactions with one seed get different numbers
  GroupMask group = kGroupAll;
  bool breaks = false;
  int bond_type = 1;
  double distance = 0;
  double probability = 1;
  std::uint32_t seed = 1;

  // Only for bonds that form.
  std::array<Side, 2> sides{};
  Between between = Between::any_atoms;
  InducedTypes induced;
};

}  // namespace lockstep
