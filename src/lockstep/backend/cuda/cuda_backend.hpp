#pragma once

#include <memory>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Runs many steps, with their list builds and sums, in one launch on the given card. It takes one in `sharers` of
/// the card's multiprocessors. If it `tunes`, timings choose its lanes and blocks.
std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                           int card, int sharers, bool tunes);

}  // namespace lockstep
