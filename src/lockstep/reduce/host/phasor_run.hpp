#pragma once

#include "lockstep/reduce/detail/phasor.hpp"
#include "lockstep/reduce/instruction_set.hpp"

namespace lockstep::reduce::detail {

/// A run of positions and scaled weights, laid out for vector loads.
template <class Real>
struct alignas(64) StagedRun {
  double x[kPhasorRunLength];
  double y[kPhasorRunLength];
  double z[kPhasorRunLength];
  Real weight[kPhasorRunLength];
  int length;
};

/// Compiled once for each instruction set.
template <InstructionSet Set, class Real>
void add_run(PhasorTotal& total, const StagedRun<Real>& staged, Triple direction);

}  // namespace lockstep::reduce::detail
