#pragma once

#include "lockstep/backend/totals.hpp"
#include "lockstep/engine/fix_set.hpp"
#include "lockstep/engine/observables.hpp"

namespace lockstep {

/// From a back end's sums to the system's units.
Observables to_observables(const Totals& totals, const Problem& problem, const System& system,
                           const FixSet::Shares& shares);

}  // namespace lockstep
