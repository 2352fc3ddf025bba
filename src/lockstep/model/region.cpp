#include "lockstep/model/region.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/model/matrix3.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMostTerms = 1 << 16;

int depth_of(const std::vector<Shape>& shapes) {
  int depth = 0;
  int deepest = 0;
  for (const Shape& shape : shapes) {
    depth += shape.kind == Shape::Kind::either || shape.kind == Shape::Kind::both ? -1 : 1;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

Box box_of(const Shape& prism) {
  Box box;
  box.lo = prism.lo;
  box.hi = prism.hi;
  box.tilt = prism.normal;
  box.is_triclinic = true;
  return box;
}

}  // namespace

Region region_of(const Shape& solid) {
  Region region{{solid}};
  if (solid.kind == Shape::Kind::plane) return region;
  if (solid.kind == Shape::Kind::prism) {
    const auto [lo, hi] = bounds_of(box_of(solid));
    return {{solid}, lo, hi};
  }
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_flat =
        solid.kind == Shape::Kind::block || (solid.kind == Shape::Kind::cylinder && axis == solid.axis);
    region.lo[axis] = is_flat ? solid.lo[axis] : solid.centre[axis] - solid.radius;
    region.hi[axis] = is_flat ? solid.hi[axis] : solid.centre[axis] + solid.radius;
  }
  return region;
}

std::vector<Shape> faces_of(const Shape& prism) {
  const auto is_far = [](double place) { return std::abs(place) >= Region::kFar / 2; };
  std::vector<Shape> faces;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<double> slope = prism.gradient_of_fraction(axis);
    for (const double inwards : {1.0, -1.0}) {
      // No tilt involves an endless axis, so any place along one will do.
      Vec3<double> point{};
      for (int k = 0; k < 3; ++k) point[k] = is_far(prism.lo[k]) ? 0 : prism.lo[k];
      point[axis] = (inwards > 0 ? prism.lo : prism.hi)[axis];
      if (is_far(point[axis])) continue;
      faces.push_back({.kind = Shape::Kind::plane,
                       .centre = point,
                       .normal = scaled(slope, inwards / std::sqrt(dot(slope, slope)))});
    }
  }
  return faces;
}

Region outside_of(const Region& region) {
  Region outside{region.shapes};
  outside.shapes.back().is_outside = !outside.shapes.back().is_outside;
  return outside;
}

void combine(Region& region, Shape::Kind how, const Region& other) {
  if (region.shapes.size() + other.shapes.size() >= kMostTerms || depth_of(other.shapes) >= kDeepestRegion) {
    throw Error(fmt::format("a region can have at most {} solids, nested {} deep; a `variable` can select atoms too",
                            kMostTerms / 2, kDeepestRegion));
  }
  region.shapes.insert(region.shapes.end(), other.shapes.begin(), other.shapes.end());
  region.shapes.push_back({.kind = how});
  const bool grows = how == Shape::Kind::either;
  for (int axis = 0; axis < 3; ++axis) {
    if (grows == (other.lo[axis] < region.lo[axis])) region.lo[axis] = other.lo[axis];
    if (grows == (other.hi[axis] > region.hi[axis])) region.hi[axis] = other.hi[axis];
  }
}

}  // namespace lockstep
