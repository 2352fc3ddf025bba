#pragma once

#include "lockstep/engine/options.hpp"

namespace lockstep::sweep {

inline constexpr int kMostGpuJobs = 64;

/// How the runs divide the machine.
struct Shares {
  int jobs = 1;  ///< runs at once
  bool on_gpu = false;
  Options options;  ///< of each run
};

/// `options.threads` and `most_jobs` are limits for the whole sweep, or 0 for none.
Shares share_machine(const Options& options, int runs, int most_jobs, int cores, bool on_gpu);

}  // namespace lockstep::sweep
