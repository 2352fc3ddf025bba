#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lockstep/engine/fix_set.hpp"
#include "lockstep/engine/observables.hpp"
#include "lockstep/model/box.hpp"

namespace lockstep {

/// What a run holds between two steps, or after its last, beyond its System and its Memory. With it, the run goes on
/// without a set-up.
struct RunMoment {
  std::int64_t ramp_start = 0;
  std::int64_t ramp_stop = 0;
  bool has_minimized = false;
  Box compiled_box;                          ///< the one for which the fixes were compiled
  std::optional<std::uint64_t> plan_digest;  ///< needed if the fixes' settings may have changed since
  std::vector<double> scheduled_inputs;
  std::vector<double> state_inputs;  ///< with the former, what the present forces came from
  FixSet::Findings findings;
  Observables observed;
  bool is_first_step = false;
  bool has_warned_of_strain = false;
  bool has_warned_of_loss = false;
};

}  // namespace lockstep
