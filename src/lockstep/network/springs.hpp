#pragma once

#include <string_view>
#include <vector>

#include "lockstep/model/system.hpp"
#include "lockstep/network/bead_table.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {

struct Springs {
  std::vector<Bond> bonds;  ///< in ascending order, with first < second
  std::string_view origin;  ///< for the log: how the table was understood
};

/// The springs that the table lists or, if it has no indices, those of the periodic lattice. A neighbour that is listed
/// twice is tied twice, and a bead's own index is no spring. Throws Error if the ties are ambiguous or fit no lattice.
Springs springs_of(const BeadTable& table, const Settings& settings);

}  // namespace lockstep::network
