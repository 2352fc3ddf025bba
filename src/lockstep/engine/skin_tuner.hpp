#pragma once

#include <cstdint>

#include "lockstep/backend/backend.hpp"

namespace lockstep {

/// Chooses the skin from the back end's own timings. A thicker skin needs fewer builds of the lists, and puts more
/// pairs in them. The skin cannot change a result, so the tuner never needs a trial run.
class SkinTuner {
 public:
  SkinTuner() = default;
  SkinTuner(double first_guess, double cutoff, bool is_on);

  double skin() const { return skin_; }

  /// The steps that may be taken before the next record().
  std::int64_t steps_until_choice() const;

  /// Returns whether the skin has changed.
  bool record(std::int64_t steps, const Costs& costs);

 private:
  double skin_ = 0;
  double cutoff_ = 0;
  bool is_on_ = false;
  std::int64_t window_ = 0;
  std::int64_t steps_ = 0;
  Costs before_;
};

}  // namespace lockstep
