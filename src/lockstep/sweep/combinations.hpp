#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::sweep {

inline constexpr std::size_t kMostCombinations = 10000;

/// One `--vary`: a variable and the values that it takes.
struct Axis {
  std::string name;
  std::vector<std::string> values;
};

struct Combination {
  std::vector<std::string> values;  ///< one for each axis
  std::string folder;               ///< such as "T=0.5_seed=7": a plain name that no other combination has
};

/// From text such as `T=0.5,0.6` or `seed=1..32`. Throws Error if it makes no sense.
Axis parse_axis(std::string_view text);

/// The last axis changes fastest. Throws Error if a name comes twice or there are too many.
std::vector<Combination> combine(std::span<const Axis> axes);

}  // namespace lockstep::sweep
