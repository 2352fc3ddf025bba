#pragma once

// `fix adapt`. The host tabulates the force field for each step ahead, and the back end takes a row at each.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "lockstep/engine/fix_set.hpp"
#include "lockstep/engine/live_system.hpp"

namespace lockstep {

/// The system's force field always has the latest coefficients. A fix's state holds its latest values, and then the
/// coefficients as they were before it.
class Adaptation {
 public:
  enum class When : std::uint8_t { in_run, run_goes_on, set_up };

  Adaptation(FixSet& fixes, System& system, bool acts);

  bool is_active() const { return !adapters_.empty(); }
  bool reads_state() const;
  std::int64_t longest_stretch(const Problem& problem) const;

  /// Notes the coefficients that the user has set since the fixes last did.
  void take_originals();

  /// The kernels' units follow these coefficients, so that they do not change when a back end is made anew.
  ForceField original_field() const;

  /// Finds the values that are due at a step. Returns whether any has changed.
  bool follow(std::int64_t step, When when);

  /// Tabulates the rest of the sequence, from the latest values. The plan points into the result.
  std::unique_ptr<Storage> schedule(StepPlan& plan, const PassSequence& sequence, const LiveSystem& live);

  /// Makes the values of a step of that schedule the latest.
  void reach(std::int64_t step);

  /// For the fixes that reset their coefficients after a run.
  void restore();

 private:
  struct Adapter {
    const Adapt& style;
    std::vector<double>& state;
  };

  template <class Visit>
  void for_each_coefficient(ForceField& field, Visit visit) const;
  void apply();
  std::vector<double> latest() const;

  System& system_;
  std::vector<Adapter> adapters_;
  std::int64_t first_step_ = 0;
  std::vector<std::vector<double>> history_;
};

}  // namespace lockstep
