#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Lists each bond under both its atoms, with its type from 0 in `types`. Throws Error for a bond that cannot be.
PartnerLists list_bonds(const System& system, std::vector<std::uint32_t>& types);

/// The pairs whose shortest way along bonds has one, two or three steps, and a weight of zero for that number.
PartnerLists list_exclusions(const PartnerLists& bonded, const std::array<double, 3>& weights);

}  // namespace lockstep
