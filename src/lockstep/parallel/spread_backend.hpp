#pragma once

#include <memory>

#include "lockstep/parallel/leader.hpp"
#include "lockstep/parallel/rank_depot.hpp"

namespace lockstep::parallel {

std::unique_ptr<ShelvingBackend> make_spread_backend(RankDepot& depot, const Problem& problem, const System& system,
                                                     const ListSettings& lists, const DeviceWishes& wishes);

}  // namespace lockstep::parallel
