#pragma once

#include <cstdint>
#include <string>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

class LiveSystem;

/// Says what went wrong, and what to try. The system has the positions of the step of the faulty pass.
std::string describe_fault(const Fault& fault, std::int64_t step, LiveSystem& live);

/// Throws BlowUp if an atom's position, force or velocity is not finite.
void require_finite_atoms(const System& system, std::int64_t step);

/// Whether the atom under the largest force is much nearer to another than atoms usually are.
bool has_overlap(const System& system);

struct Circumstances {
  double timestep = 0;
  bool began_with_overlap = false;
  bool minimizes = false;
  bool needs_no_violence = false;  ///< see BlowUp
};

/// The largest force and speed in a sound state from before a blow-up, and the cause that they suggest.
std::string describe_eve(const System& system, std::int64_t step, const Circumstances& run);

/// What the bond style says of a strained bond.
std::string describe_strain(const Problem& problem);

}  // namespace lockstep
