#pragma once

// The virial of dpd comes from the velocities in the middle of the last step, and from that step's noise. To give the
// same pressure on another back end, or after a restart, they are kept as numbers: those of each bath, and then each
// atom's velocity in id order.

#include <span>
#include <vector>

#include "lockstep/backend/pairs/layers.hpp"

namespace lockstep {

inline constexpr std::size_t kNumbersPerBath = 11;

/// The layers' motions and baths must be in host memory. Empty if there are none. With `slot_of`, the atoms come in the
/// order of those slots instead.
template <class Real>
std::vector<double> remember_pairs(const PairLayers<Real>& layers, std::size_t atoms,
                                   const std::uint32_t* slot_of = nullptr);

/// The motions must have their ids already. The memory of another system changes nothing.
template <class Real>
void recall_pairs_into(const PairLayers<Real>& layers, std::size_t atoms, std::span<const double> memory,
                       const std::uint32_t* slot_of = nullptr);

}  // namespace lockstep
