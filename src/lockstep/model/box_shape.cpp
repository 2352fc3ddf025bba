#include "lockstep/model/box_shape.hpp"

namespace lockstep {

Vec3<double> edge_of(const Box& box, int axis) {
  if (axis == 0) return {box.length(0), 0, 0};
  if (axis == 1) return {box.tilt[0], box.length(1), 0};
  return {box.tilt[1], box.tilt[2], box.length(2)};
}

std::array<Vec3<double>, 2> bounds_of(const Box& box) {
  std::array bounds{box.lo, box.hi};
  for (int which = 0; which < 3; ++which) {
    const double tilt = box.tilt[which];
    if (tilt != 0) bounds[tilt < 0 ? 0 : 1][kTiltAxes[which][0]] += tilt;
  }
  return bounds;
}

Vec3<double> fractions_in(const Box& box, const Vec3<double>& position) {
  Vec3<double> fractions = box.upright(position);
  for (int axis = 0; axis < 3; ++axis) fractions[axis] = (fractions[axis] - box.lo[axis]) / box.length(axis);
  return fractions;
}

Vec3<double> position_at(const Box& box, const Vec3<double>& fractions) {
  Vec3<double> upright{};
  for (int axis = 0; axis < 3; ++axis) upright[axis] = fractions[axis] * box.length(axis) + box.lo[axis];
  return box.slanted(upright);
}

}  // namespace lockstep
