#pragma once

#include <cstddef>
#include <functional>

#include "lockstep/model/system.hpp"

namespace lockstep {

using PairVisit = std::function<void(std::size_t i, std::size_t j, double distance_squared)>;

/// Visits once, with i < j, each pair of atoms whose nearest images are at most `cutoff` apart. The atoms lie in the
/// box, or near a loose one. It takes O(N) time, i never decreases, and the order depends on the arguments alone.
void for_each_near_pair(const Box& box, const Atoms& atoms, double cutoff, const PairVisit& visit);

/// The same for the pairs with an atom in each group. Throws Error first if the cutoff is absurd for so many atoms.
void for_each_pair_between(const System& system, GroupMask first, GroupMask second, double cutoff,
                           const PairVisit& visit);

}  // namespace lockstep
