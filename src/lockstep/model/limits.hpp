#pragma once

#include <cstdint>
#include <limits>

#include "lockstep/model/atoms.hpp"

namespace lockstep {

inline constexpr std::int64_t kLargestAtomId = std::numeric_limits<AtomId>::max();
inline constexpr int kMostAtomTypes = 1000;
inline constexpr int kMostBondTypes = 1'000'000;

/// Throws Error if that many atoms cannot have ids, or cannot fit in the memory that the run may use.
/// The count is a double so that a product of sizes cannot overflow on its way here.
void require_room_for_atoms(double count);

/// The same for bonds and angles.
void require_room_for_bonds(double count);

}  // namespace lockstep
