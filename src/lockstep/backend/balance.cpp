#include "lockstep/backend/balance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lockstep {

bool balance(std::vector<std::uint32_t>& first, std::span<const double> times, double tolerance) {
  const auto parts = static_cast<std::uint32_t>(times.size());
  const double share = std::accumulate(times.begin(), times.end(), 0.0) / parts;
  if (!(std::ranges::min(times) > 0) || std::ranges::max(times) < (1 + tolerance) * share) return false;

  const std::vector<std::uint32_t> old = first;
  std::uint32_t part = 0;
  double before = 0;
  for (std::uint32_t boundary = 1; boundary < parts; ++boundary) {
    while (part + 1 < parts && before + times[part] < boundary * share) before += times[part++];
    const double ideal = old[part] + (old[part + 1] - old[part]) * (boundary * share - before) / times[part];
    const auto damped = static_cast<std::uint32_t>(std::lround(0.5 * (ideal + old[boundary])));
    first[boundary] = std::clamp(damped, first[boundary - 1] + 1, old[parts] - (parts - boundary));
  }
  return true;
}

}  // namespace lockstep
