#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lockstep/backend/step_plan.hpp"
#include "lockstep/engine/fix.hpp"

namespace lockstep {

/// Outputs by fix id. They outlast a run, and a cumulative one goes on from there.
using FixOutputs = std::map<std::string, std::vector<double>, std::less<>>;

struct RunSettings {
  int dimension = 3;
  double timestep = 0;
  std::int64_t step = 0;
  std::int64_t ramp_start = 0;
  std::int64_t ramp_stop = 0;
  bool sets_up = true;  ///< the forces of `step` are still to be computed
};

/// Throws Error if a fix's settings make no sense.
void check_fix(const Fix& fix);

/// What a fix gives before its first run.
std::vector<double> first_outputs(const Fix& fix);

/// The step plan of one run, and which fix each of its operations came from.
class CompiledFixes {
 public:
  CompiledFixes() = default;
  CompiledFixes(const std::vector<Fix>& fixes, const FixOutputs& outputs, const RunSettings& settings);

  StepPlan& plan() { return plan_; }

  /// Copies out what the operations have found. Throws Error if one of them could not do its work.
  void read_outputs(FixOutputs& outputs) const;

 private:
  StepPlan plan_;
  std::vector<std::string> fix_ids_;  // by operation
};

}  // namespace lockstep
