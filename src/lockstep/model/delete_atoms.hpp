#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/model/system.hpp"

namespace lockstep {

/// Flags atoms of the first group, so that none is left closer than `distance` to one of the second. Of two that could
/// go, the lower id does. Bonded pairs of weight 0 do not count. The atoms lie in the box.
std::vector<bool> overlapping_atoms(const System& system, GroupMask first, GroupMask second, double distance);

enum class NewIds : std::uint8_t {
  none,
  last_fill_gaps,  ///< from 1, with the last atoms in the places of the deleted, as in LAMMPS
  in_order,        ///< from 1
};

void delete_atoms(System& system, const std::vector<bool>& is_deleted, NewIds new_ids);

}  // namespace lockstep
