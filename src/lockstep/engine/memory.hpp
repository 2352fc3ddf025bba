#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lockstep {

/// What a simulation needs beyond its System, step and time step to go on with the same bits.
struct Memory {
  struct FixState {
    std::string style;
    std::vector<double> values;
  };

  std::uint64_t noise_step = 0;

  /// By id. A fix that is added later with the same id and style goes on from here.
  std::map<std::string, FixState, std::less<>> fixes;

  /// Of all that the atoms' forces came from; 0 if they have none. The next run keeps those forces if it matches.
  std::uint64_t force_digest = 0;

  bool is_relaxed = false;  ///< the atoms stand where the minimiser left them
};

}  // namespace lockstep
