// Times two contenders in turn and prints a row of a Markdown table.
#pragma once

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace lockstep::reduce::benchmark {

/// Runs something and returns the seconds it took.
using Timed = std::function<double()>;

inline void print_heading(const std::string& title) {
  std::printf("\n%s\n\n| Case | Ours, us | GB/s | Peer | Peer, us | Speed ratio |\n|---|---|---|---|---|---|\n",
              title.c_str());
}

inline double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Alternates the two, so that a drifting clock or a busy neighbour affects both alike. `bytes` may be zero.
inline void compare(const std::string& name, double bytes, const Timed& ours, const char* peer_name, const Timed& peer,
                    int rounds) {
  std::vector<double> our_times;
  std::vector<double> peer_times;
  for (int round = -1; round < rounds; ++round) {
    const double our_time = ours();
    const double peer_time = peer();
    if (round < 0) continue;  // warming up
    our_times.push_back(our_time);
    peer_times.push_back(peer_time);
  }
  const double our_time = median(our_times);
  const double peer_time = median(peer_times);
  const std::string rate = bytes == 0 ? "" : std::to_string(static_cast<long>(bytes / our_time * 1e-9));
  std::printf("| %s | %.2f | %s | %s | %.2f | %.2f |\n", name.c_str(), our_time * 1e6, rate.c_str(), peer_name,
              peer_time * 1e6, peer_time / our_time);
  std::fflush(stdout);
}

}  // namespace lockstep::reduce::benchmark
