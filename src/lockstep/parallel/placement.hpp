#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep::parallel {

class Ranks;

/// What the user has asked of every rank.
struct DeviceWishes {
  bool needs_gpu;
  bool may_use_gpu;
  int gpu;      ///< the card of a node's first rank
  int threads;  ///< 0 for a rank's share of the cores
  std::optional<reduce::InstructionSet> instruction_set;
  bool tunes;
};

/// Where a rank's back end runs. Either all ranks use a GPU or none does.
class Placement {
 public:
  /// All ranks make theirs together.
  Placement(Ranks& ranks, const DeviceWishes& wishes, const Problem& problem, std::size_t all_atoms);

  /// For the log; empty on a CPU.
  const char* route() const {
    return !card_ ? "" : sends_from_card_ ? ", from card to card" : ", through pinned memory";
  }

  int threads() const { return threads_; }
  bool is_on_gpu() const { return card_.has_value(); }
  std::unique_ptr<DomainBackend> make_backend(const Problem& problem, const Atoms& atoms, std::uint32_t owned) const;

 private:
  std::optional<int> card_;
  bool sends_from_card_ = false;
  int threads_;
  reduce::InstructionSet instruction_set_;
};

}  // namespace lockstep::parallel
