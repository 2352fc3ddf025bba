#pragma once

// All that the layers above see of MPI ranks.

#include <memory>

#include "lockstep/backend/backend.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/parallel/placement.hpp"

namespace lockstep::parallel {

/// True for a process that is alone, or is the first of a launcher's ranks. Each other rank works for that one, and
/// returns false when it is dismissed.
bool join_ranks();

/// If they have been left in the middle of their messages, this ends them all, with the caller.
void dismiss_ranks();

int rank_count();

/// Where the leader stows long lists. Null for a process that is alone.
Depot* depot();

/// The bytes of the lists that have been collected since the last call.
std::size_t take_collected();

/// A back end on all ranks, which needs no list collected.
class ShelvingBackend : public Backend {
 public:
  virtual void store_stowed(LongList<Atom>& atoms) = 0;

  /// In place of keep(). Atoms past the last value have 0. Only a plan can use its address.
  virtual std::unique_ptr<Storage> keep_column(LongList<double> values) = 0;
  virtual LongList<double> values_of(Storage& column) = 0;
};

/// It needs only the problem's constants, and follows that and the system's box, which must outlive it. Only the thread
/// that has joined the ranks may use it.
std::unique_ptr<ShelvingBackend> make_backend(const Problem& problem, const System& system, const ListSettings& lists,
                                              const DeviceWishes& wishes);

}  // namespace lockstep::parallel
