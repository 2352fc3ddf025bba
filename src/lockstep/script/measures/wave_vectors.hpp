#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lockstep/model/box.hpp"

namespace lockstep::script {

/// Equal steps of |q| from 0.
struct WaveBins {
  std::size_t count;
  double longest;
  std::size_t most_in_bin;
};

/// Vectors of a box's reciprocal lattice along its periodic axes: one of each q and -q, and not 0.
struct WaveVectors {
  /// A bin that has too many keeps those whose indices have the least hashes. They point all ways, and most of them
  /// stay the same while the box changes. Throws Error if no axis is periodic, or if there are too many.
  WaveVectors(const Box& box, const WaveBins& bins);

  std::vector<double> components;  ///< x, y and z of each
  std::vector<std::uint32_t> bin;  ///< of each, in ascending order
};

}  // namespace lockstep::script
