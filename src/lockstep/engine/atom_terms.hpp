#pragma once

#include <array>
#include <vector>

#include "lockstep/engine/simulation.hpp"

namespace lockstep {

struct TermKinds {
  bool pair = true;
  bool bond = true;
  bool angle = true;
  bool dihedral = true;
  bool improper = true;
  bool fix = true;  ///< of the fixes whose energy or virial counts in the totals

  bool operator==(const TermKinds&) const = default;
};

/// One atom's share of the interactions that it takes part in, in the system's energy unit.
struct AtomTerms {
  double energy = 0;
  SymmetricTensor virial{};  ///< its share of the sum of r f
};

/// In id order, at the current step, without tail corrections. Needs has_forces().
std::vector<AtomTerms> atom_terms(Simulation& simulation, const TermKinds& kinds);

}  // namespace lockstep
