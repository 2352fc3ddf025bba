#pragma once

#include <cstdint>

namespace lockstep::script {

/// The present run, or the last one.
struct RunProgress {
  /// A reading of the clocks, from which a rate is measured.
  struct Mark {
    std::int64_t step = 0;
    double seconds = 0;
    double steps_per_second = 0;
  };

  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t start = 0;  ///< of the span that ramps and `elaplong` use
  std::int64_t stop = 0;
  double seconds = 0;  ///< in the loop, at the latest output
  Mark mark;
  bool has_span = false;   ///< from when a run is announced until it ends
  bool is_active = false;  ///< likewise, from when it computes its first forces
  bool is_minimizing = false;
  bool is_halted = false;
  double total_mass = 0;  ///< summed at most once in a run
};

}  // namespace lockstep::script
