#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/model/force_field.hpp"

namespace lockstep {

struct Bond {
  std::int32_t type = 1;  ///< from 1
  AtomId first = 0;
  AtomId second = 0;
};

/// What is simulated, as plain data.
struct System {
  Box box;
  Atoms atoms;
  std::vector<double> masses;  ///< by atom type - 1, so its size is the number of types; 0 where not yet set
  std::vector<Bond> bonds;
  int bond_types = 0;
  ForceField force_field;

  int atom_types() const { return static_cast<int>(masses.size()); }
  double mass_of(const Atom& atom) const { return masses[atom.type - 1]; }
};

/// A digest of the bits of every id, position, image count and velocity.
std::uint64_t state_hash(const System& system);

}  // namespace lockstep
