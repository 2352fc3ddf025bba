// Built once for each instruction set. The sums are of integers, so the compiler may vectorise the loop.
#include "lockstep/reduce/host/phasor_run.hpp"

namespace lockstep::reduce::detail {

template <InstructionSet Set, class Real>
void add_run(PhasorTotal& total, const StagedRun<Real>& staged, Triple direction) {
  PhasorRun<Real> run{};
  for (int i = 0; i < staged.length; ++i) run.add(direction, {staged.x[i], staged.y[i], staged.z[i]}, staged.weight[i]);
  run.add_to(total, staged.length);
}

template void add_run<InstructionSet::LOCKSTEP_REDUCE_INSTRUCTION_SET>(PhasorTotal&, const StagedRun<float>&, Triple);
template void add_run<InstructionSet::LOCKSTEP_REDUCE_INSTRUCTION_SET>(PhasorTotal&, const StagedRun<double>&, Triple);

}  // namespace lockstep::reduce::detail
