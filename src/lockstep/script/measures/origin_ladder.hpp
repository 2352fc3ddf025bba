#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lockstep::script {

/// Logarithmic lags, and the samples that must be kept as their origins. Level k takes every 2^k-th sample. The first
/// has the lags 1 to `points`, and each other the upper half of that many of its own spacings.
struct OriginLadder {
  struct Lag {
    std::uint64_t samples;
    std::uint64_t spacing;  ///< of its origins

    bool ends_at(std::uint64_t sample) const { return sample >= samples && sample % spacing == 0; }
  };

  std::size_t points = 8;  ///< even
  std::size_t levels = 20;

  std::vector<Lag> lags() const {
    std::vector<Lag> all;
    for (std::size_t level = 0; level < levels; ++level) {
      for (std::uint64_t point = level == 0 ? 1 : points / 2 + 1; point <= points; ++point)
        all.push_back({point << level, std::uint64_t{1} << level});
    }
    return all;
  }

  std::size_t slots() const { return points + (levels - 1) * (points / 2); }

  /// A sample is kept once, by the highest level that takes it. It replaces one whose longest lag ends at it.
  std::size_t slot_of(std::uint64_t sample) const {
    const std::size_t level = std::min<std::size_t>(std::countr_zero(sample), levels - 1);
    const std::size_t half = points / 2;
    return level * half + (level == levels - 1 ? (sample >> level) % points : (sample >> (level + 1)) % half);
  }
};

}  // namespace lockstep::script
