#pragma once

// What the back ends that run on the host have in common.

#include <array>

#include "lockstep/backend/backend.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {

using PassSums = std::array<reduce::Accumulator, kMostSums>;
using ChannelSums = std::array<reduce::Accumulator, kChannels>;

/// Goes through a sequence with `run_pass(pass, sums, outcome)`. It must clear and fill the sums if the pass gathers.
template <class RunPass>
Outcome run_passes(StepPlan& plan, PassSequence& sequence, RunPass run_pass) {
  Outcome outcome;
  PassSums sums;
  while (!sequence.is_done()) {
    const Pass pass = sequence.next(plan.operations.data());
    run_pass(pass, sums, outcome);
    if (outcome.fault) break;
    if (pass.gathers) {
      double totals[kMostSums];
      for (int sum = 0; sum < kMostSums; ++sum) totals[sum] = sums[sum].round();
      resolve(plan.operations[pass.stop], totals, pass.clock);
    }
    sequence.complete(pass);
  }
  return outcome;
}

inline Totals round_totals(const ChannelSums& sums, bool interactions_count_twice) {
  Totals totals{};
  for (int channel = 0; channel < kChannels; ++channel) {
    totals.channel[channel] = finish_total(channel, sums[channel].round(), interactions_count_twice);
  }
  return totals;
}

}  // namespace lockstep
