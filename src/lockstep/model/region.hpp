#pragma once

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

/// A block with its faces, or everything outside one. It does not repeat with the box.
struct Region {
  /// Stands for a face at infinity.
  static constexpr double kFar = 1e20;

  Vec3<double> lo{-kFar, -kFar, -kFar};
  Vec3<double> hi{kFar, kFar, kFar};
  bool inside = true;

  bool contains(const Vec3<double>& position) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (position[axis] < lo[axis] || position[axis] > hi[axis]) return !inside;
    }
    return inside;
  }
};

}  // namespace lockstep
