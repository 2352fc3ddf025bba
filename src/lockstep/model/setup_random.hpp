#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

/// The Park-Miller generator, drawn as LAMMPS draws it so that a script starts from the same numbers in both.
/// It serves set-up only: noise during a run is counter-based.
class SetupRandom {
 public:
  static constexpr std::int32_t kLargestSeed = 2147483646;

  /// The seed is from 1 to kLargestSeed.
  explicit SetupRandom(std::int32_t seed, std::optional<double> spare = {}) : state_(seed), spare_gaussian_(spare) {}

  /// Made again from these two, it goes on with the same numbers.
  std::int32_t state() const { return static_cast<std::int32_t>(state_); }
  std::optional<double> spare() const { return spare_gaussian_; }

  /// A stream of one atom's own, which depends on the bits of its position and not on its id.
  static SetupRandom at(std::int32_t seed, const Vec3<double>& position);

  /// In (0, 1).
  double uniform();
  double gaussian();
  void discard(int draws);

 private:
  std::int64_t state_;
  std::optional<double> spare_gaussian_;
};

/// Exactly `wanted` of the numbers below `count`, ascending. The seed is one for Ranmar.
std::vector<std::size_t> random_subset(std::size_t count, std::size_t wanted, std::int32_t seed);

}  // namespace lockstep
