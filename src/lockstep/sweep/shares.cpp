#include "lockstep/sweep/shares.hpp"

#include <algorithm>

namespace lockstep::sweep {

Shares share_machine(const Options& options, int runs, int most_jobs, int cores, bool on_gpu) {
  const int threads = options.threads == 0 ? cores : std::min(options.threads, cores);
  int jobs = std::min({runs, on_gpu ? kMostGpuJobs : threads, most_jobs == 0 ? runs : most_jobs});
  if (on_gpu) {
    // A run keeps to its share of the card even when others have ended, so a last round of few would waste most of it.
    const int rounds = (runs + jobs - 1) / jobs;
    jobs = (runs + rounds - 1) / rounds;
  }
  Shares shares{jobs, on_gpu, options};
  shares.options.threads = std::max(1, threads / jobs);
  shares.options.gpu_sharers = on_gpu ? jobs : 1;
  return shares;
}

}  // namespace lockstep::sweep
