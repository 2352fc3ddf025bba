#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/compiled_fixes.hpp"
#include "lockstep/engine/live_system.hpp"

namespace lockstep {

/// The fixes of a simulation, with what they remember and what they have found.
class FixSet {
 public:
  /// What the fixes add to the totals.
  struct Shares {
    double energy = 0;
    SymmetricTensor virial{};
    double thermostat_energy = 0;
  };

  /// All that the fixes have found at the present step.
  struct Findings {
    std::map<std::string, std::vector<double>, std::less<>> outputs;
    Shares shares;
  };

  const std::vector<Fix>& all() const { return fixes_; }

  /// It starts afresh, or from a state that was recalled.
  void add(const Fix& fix, LiveSystem& live);

  /// Keeps its state.
  void update(const Fix& fix);
  void remove(std::string_view id, LiveSystem& live);

  /// Clears what counts for one run, and looks after atoms that have been added since the last.
  void begin_run(LiveSystem& live);

  void compile(PlanBuilder& plan, const System& system, const RunSettings& settings);
  const std::vector<CompiledFix>& compiled() const { return compiled_; }

  /// Copy from the plan's cells. The second throws Error if a fix could not do its work.
  void save_states(const Plan& plan);
  void read_outputs(const Plan& plan);

  /// False if an output is not finite.
  bool is_sound() const;
  const std::vector<double>& output(std::string_view id) const;
  const Shares& shares() const { return shares_; }

  FixStates& states() { return states_; }
  FixStates memory() const;
  void recall(const FixStates& states) { recalled_ = states; }

  /// Undoes what a set-up has done to the states that were recalled.
  void return_to_recalled(Plan& plan);
  void forget_recalled() { recalled_.clear(); }
  bool is_recalling() const { return !recalled_.empty(); }

  /// Gives each fix the state that was recalled under its id, and forgets the others.
  void adopt_recalled();

  Findings findings() const { return {outputs_, shares_}; }
  void take_findings(const Findings& findings);

 private:
  std::vector<Fix>::iterator find(std::string_view id);

  std::vector<Fix> fixes_;
  std::vector<CompiledFix> compiled_;
  FixStates states_;
  FixStates recalled_;
  std::map<std::string, std::vector<double>, std::less<>> outputs_;
  Shares shares_;
};

}  // namespace lockstep
