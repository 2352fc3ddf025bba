#pragma once

#include <cstddef>
#include <functional>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/box.hpp"

namespace lockstep {

/// Visits once, with i < j, each pair of atoms whose nearest images are at most `cutoff` apart. The atoms lie in the
/// box. It takes O(N) time, i never decreases, and the order depends on the arguments alone.
void for_each_near_pair(const Box& box, const Atoms& atoms, double cutoff,
                        const std::function<void(std::size_t i, std::size_t j, double distance_squared)>& visit);

}  // namespace lockstep
