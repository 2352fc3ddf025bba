#pragma once

// All that the layers above see of MPI ranks.

#include <memory>

#include "lockstep/backend/backend.hpp"
#include "lockstep/parallel/placement.hpp"

namespace lockstep::parallel {

/// True for a process that is alone, or is the first of a launcher's ranks. Each other rank works for that one, and
/// returns false when it is dismissed.
bool join_ranks();

/// If they have been left in the middle of their messages, this ends them all, with the caller.
void dismiss_ranks();

int rank_count();

/// A back end that deals the atoms out to all ranks. Only the thread that has joined them may use it.
std::unique_ptr<Backend> make_backend(const Problem& problem, const Atoms& atoms, const ListSettings& lists,
                                      const DeviceWishes& wishes);

}  // namespace lockstep::parallel
