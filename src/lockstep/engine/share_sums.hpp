#pragma once

#include <optional>

#include "lockstep/engine/atom_terms.hpp"

namespace lockstep {

struct Problem;
struct ShareRequest;

/// For Simulation::sum_with_shares: a component of AtomTerms::virial, or else the energy.
AtomFormula share_formula(std::optional<int> component);

/// Whether the atoms are on a back end whose problem is the one that shares are taken from.
bool has_current_problem(const Stepper& stepper);

ShareRequest share_request(const System& system, const Problem& problem, const TermKinds& kinds);

}  // namespace lockstep
