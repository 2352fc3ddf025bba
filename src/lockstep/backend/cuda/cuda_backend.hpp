#pragma once

#include <memory>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Runs many steps, with their list builds and sums, in one launch on the given card. It takes one in `sharers` of
/// the card's multiprocessors. If it `tunes`, timings choose its lanes and blocks.
std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                           int card, int sharers, bool tunes);

/// Its cargo is in the card's memory if it `sends_from_card`, and else in pinned memory of the host.
std::unique_ptr<DomainBackend> make_cuda_domain(const Problem& problem, const Atoms& atoms, std::uint32_t owned,
                                                int card, bool sends_from_card);

}  // namespace lockstep
