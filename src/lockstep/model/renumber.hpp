#pragma once

#include <optional>
#include <span>

#include "lockstep/model/system.hpp"

namespace lockstep {

/// Restores the order of ids, and takes the columns along. If ids are used twice, it only returns the least of them.
std::optional<AtomId> sort_atoms(System& system);

/// Gives each atom, in its present order, a new id. Links and columns follow.
void renumber_atoms(System& system, std::span<const AtomId> ids);

}  // namespace lockstep
