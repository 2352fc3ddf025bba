#pragma once

#include <vector>

#include "lockstep/physics/shape.hpp"

namespace lockstep {

/// A part of space. It does not repeat with the box.
struct Region {
  /// Stands for a face at infinity.
  static constexpr double kFar = 1e20;

  /// In postfix order; none for all of space.
  std::vector<Shape> shapes;

  /// A block around it.
  Vec3<double> lo{-kFar, -kFar, -kFar};
  Vec3<double> hi{kFar, kFar, kFar};

  bool is_everywhere() const { return shapes.empty(); }

  bool contains(const Vec3<double>& position) const {
    return is_everywhere() || region_holds(shapes.data(), static_cast<int>(shapes.size()), position);
  }
};

/// The inside of a solid.
Region region_of(const Shape& solid);

/// The planes of a prism's faces, but for those at infinity.
std::vector<Shape> faces_of(const Shape& prism);

// Neither of these takes all of space.

Region outside_of(const Region& region);

/// Unites or intersects `region` with `other`. Throws Error if the result is too intricate.
void combine(Region& region, Shape::Kind how, const Region& other);

}  // namespace lockstep
