#pragma once

#include <cstdint>
#include <optional>

#include "lockstep/numerics/version.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep {

enum class Device : std::uint8_t {
  automatic,  ///< a GPU if there is one and the system is large enough to gain from it
  cpu,
  gpu,
  reference,  ///< scalar and all-pairs: slow, for checking the others
};

/// Where and how a simulation runs. Only the precision changes its bits.
struct Options {
  Device device = Device::automatic;
  int gpu = 0;      ///< which card
  int threads = 0;  ///< the most to use; 0 for every core that the process may run on
  Precision precision = Precision::mixed;
  std::optional<reduce::InstructionSet> instruction_set;  ///< the best that the CPU has, unless given
  bool tune = true;                                       ///< false keeps the skin and the threads as given

  /// How many simulations of this process run on the card at once. Each then keeps to its share of the multiprocessors.
  int gpu_sharers = 1;

  /// Under a launcher of MPI ranks, they share the atoms.
  bool spans_ranks = true;
};

}  // namespace lockstep
