#pragma once

#include <cstdint>

#include "lockstep/numerics/vec3.hpp"

namespace lockstep {

/// An orthogonal box, periodic on every axis.
struct Box {
  int dimension = 3;
  Vec3<double> lo{};
  Vec3<double> hi{};

  double length(int axis) const { return hi[axis] - lo[axis]; }

  /// The area, in two dimensions.
  double volume() const { return length(0) * length(1) * (dimension == 3 ? length(2) : 1.0); }

  /// Brings a position into [lo, hi) and counts the periods in `image`. A position inside keeps its bits.
  /// Throws Error if it is not finite or too far away to count.
  void wrap(Vec3<double>& position, Vec3<std::int32_t>& image) const;

  Vec3<double> unwrapped(const Vec3<double>& position, const Vec3<std::int32_t>& image) const;

  /// a - b for the nearest image of b. Both lie in the box.
  Vec3<double> separation(const Vec3<double>& a, const Vec3<double>& b) const;
};

}  // namespace lockstep
