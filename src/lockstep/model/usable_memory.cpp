#include "lockstep/model/usable_memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <initializer_list>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

struct MemoryBound {
  double bytes;
  std::string_view source;
  bool is_of_machine;
};

struct {
  int all = 1;
  int on_machine = 1;
} sharing_ranks;

double resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? static_cast<double>(limit.rlim_cur) : HUGE_VAL;
}

void require_within_bounds(double of_process, double of_machine, std::string_view what, std::string_view advice) {
  static const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  static const double of_group = control_group_memory("/proc/self/cgroup", "/sys/fs/cgroup").value_or(HUGE_VAL);
  const auto need = [&](const MemoryBound& bound) { return bound.is_of_machine ? of_machine : of_process; };
  const MemoryBound bound = std::ranges::min(
      {MemoryBound{physical, "this machine has", true}, MemoryBound{of_group, "this job or container may use", true},
       MemoryBound{resource_limit(RLIMIT_AS), "`ulimit -v` allows", false},
       MemoryBound{resource_limit(RLIMIT_DATA), "`ulimit -d` allows", false}},
      {}, [&](const MemoryBound& one) { return one.bytes / need(one); });
  if (need(bound) <= bound.bytes) return;
  const char* const where = sharing_ranks.all == 1 ? "" : bound.is_of_machine ? " on this machine" : " on one rank";
  throw Error(fmt::format("{} need at least {:.2f} GB of memory{}, and {} {:.2f} GB; {}", what, need(bound) / 1e9,
                          where, bound.source, bound.bytes / 1e9, advice));
}

}  // namespace

void require_memory(double bytes, std::string_view what, std::string_view advice) {
  require_within_bounds(bytes, bytes, what, advice);
}

void share_memory_among(int ranks, int ranks_on_machine) { sharing_ranks = {ranks, ranks_on_machine}; }

void require_shared_memory(double bytes, std::string_view what, std::string_view advice) {
  const double share = bytes / sharing_ranks.all;
  require_within_bounds(share, share * sharing_ranks.on_machine, what, advice);
}

std::optional<double> control_group_memory(const std::string& membership, const std::string& root) {
  std::optional<double> least;
  std::ifstream lines(membership);
  for (std::string number, controllers, group;
       std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group);) {
    // Version 2 has one tree, which names no controller.
    if (!controllers.empty() && controllers != "memory") continue;
    const std::string_view file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    for (group += '/'; group.find('/') != std::string::npos;) {
      group.erase(group.rfind('/'));
      double bytes = 0;
      if (std::ifstream(fmt::format("{}/{}{}/{}", root, controllers, group, file)) >> bytes)
        least = std::min(least.value_or(bytes), bytes);
    }
  }
  return least;
}

}  // namespace lockstep
