#include "lockstep/backend/cpu/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace lockstep {

int available_cores(int sharers_of_cores, int sharers_of_quota) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  const int cores = std::max(1, CPU_COUNT(&allowed) / sharers_of_cores);
  // A container may be allowed less time than its cores have.
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  double quota = 0;
  double period = 0;
  if (!(limit >> quota >> period) || period <= 0) return cores;
  return static_cast<int>(std::clamp<double>(std::ceil(quota / period / sharers_of_quota), 1, cores));
}

}  // namespace lockstep
