#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lockstep {

/// Moves the boundaries between workers' shares half of the way to where all would have taken equally long, unless the
/// slowest is within `tolerance` of the mean. `first` has each worker's first item and then the end. Each keeps at
/// least one item. Returns whether it tried.
bool balance(std::vector<std::uint32_t>& first, std::span<const double> times, double tolerance);

}  // namespace lockstep
