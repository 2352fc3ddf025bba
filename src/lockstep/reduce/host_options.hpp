#pragma once

#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep::reduce {

/// How a call on host memory runs. Neither choice changes a result.
struct HostOptions {
  /// The most threads to use, the caller's included. Short inputs use fewer.
  int threads = 1;
  InstructionSet instruction_set = best_instruction_set();
};

}  // namespace lockstep::reduce
