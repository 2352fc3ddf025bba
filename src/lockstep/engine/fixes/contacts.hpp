#pragma once

#include <vector>

#include "lockstep/engine/formulas.hpp"

namespace lockstep::formulas {

/// The nearest point of one piece of a region's surface, as seen from an atom.
struct Contact {
  F exists;
  F distance;
  Triple direction;  ///< of unit length, towards the atom
};

/// For an atom in the region. Each flat face and each curved one is a piece from within, and a whole solid from
/// without.
std::vector<Contact> contacts_with(const Region& region);

}  // namespace lockstep::formulas
