#pragma once

#include <cstdint>
#include <span>

#include "lockstep/reduce/views.hpp"

namespace lockstep {

/// reduce::phasor_sums on a card, from and to host memory. Positions and directions are x, y and z of each in turn.
/// No span may be empty.
void phasor_sums_on_card(int card, std::span<const double> positions, std::span<const std::uint64_t> group_offsets,
                         std::span<const double> directions, std::span<reduce::Phasor<double>> results);

}  // namespace lockstep
