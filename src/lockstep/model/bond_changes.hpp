#pragma once

// Bonds that form and break, with the angles, dihedrals and impropers that they are part of.

#include <span>

#include "lockstep/model/system.hpp"

namespace lockstep {

/// The types of the links that a new bond brings with it; 0 for none.
struct InducedTypes {
  int angle = 0;
  int dihedral = 0;
  int improper = 0;
};

// In both of these no atom is in two of the bonds.

void form_bonds(System& system, std::span<const Bond> bonds, const InducedTypes& induced);
void break_bonds(System& system, std::span<const Bond> bonds);

}  // namespace lockstep
