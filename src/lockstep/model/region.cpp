#include "lockstep/model/region.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

Region region_of(const Shape& solid) {
  Region region{{solid}};
  if (solid.kind == Shape::Kind::plane) return region;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_flat =
        solid.kind == Shape::Kind::block || (solid.kind == Shape::Kind::cylinder && axis == solid.axis);
    region.lo[axis] = is_flat ? solid.lo[axis] : solid.centre[axis] - solid.radius;
    region.hi[axis] = is_flat ? solid.hi[axis] : solid.centre[axis] + solid.radius;
  }
  return region;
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
