#include "lockstep/model/box.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/slant.hpp"

namespace lockstep {
namespace {

constexpr double kMostPeriods = 1e9;

[[noreturn]] void refuse_far_position(int axis, double x) {
  throw Error(fmt::format("the position {} = {} is too far outside the box to be wrapped into it", "xyz"[axis], x));
}

void wrap_tilted(const Box& box, Vec3<double>& position, Vec3<std::int32_t>& image) {
  const Slant slant = Slant::of(box.shape());
  const double slack = box.shape().slack();
  for (int axis = 2; axis >= 0; --axis) {
    const double place = slant.upright(position)[axis];
    if (!box.is_periodic(axis) || (place >= box.lo[axis] - slack && place < box.hi[axis] + slack)) continue;
    const double periods = std::floor((place - box.lo[axis]) / box.length(axis));
    if (!(std::abs(periods + image[axis]) < kMostPeriods)) refuse_far_position(axis, position[axis]);
    slant.shift(position, axis, -periods, box.length(axis));
    image[axis] += static_cast<std::int32_t>(periods);
  }
}

}  // namespace

BoxShape Box::shape() const { return {lo, hi, tilt}; }

void Box::set_shape(const BoxShape& shape) {
  lo = shape.lo;
  hi = shape.hi;
  tilt = shape.tilt;
}

Vec3<double> Box::upright(const Vec3<double>& position) const {
  return is_tilted() ? Slant::of(shape()).upright(position) : position;
}

Vec3<double> Box::slanted(const Vec3<double>& upright_place) const {
  return is_tilted() ? Slant::of(shape()).slanted(upright_place) : upright_place;
}

double Box::width(int axis) const { return length(axis) * (is_tilted() ? Slant::of(shape()).narrowing(axis) : 1); }

bool Box::follows_atoms() const {
  for (int axis = 0; axis < 3; ++axis) {
    if (follows_atoms(axis, 0) || follows_atoms(axis, 1)) return true;
  }
  return false;
}

void Box::shrink_to(const Vec3<double>& least, const Vec3<double>& largest) {
  for (int axis = 0; axis < 3; ++axis) {
    if (follows_atoms(axis, 0)) lo[axis] = least[axis] - margin[axis];
    if (follows_atoms(axis, 1)) hi[axis] = largest[axis] + margin[axis];
    if (faces[axis][0] == Face::bounded) lo[axis] = std::min(lo[axis], least_lo[axis]);
    if (faces[axis][1] == Face::bounded) hi[axis] = std::max(hi[axis], least_hi[axis]);
  }
}

bool Box::can_lose_atoms() const {
  for (int axis = 0; axis < dimension; ++axis) {
    if (faces[axis][0] == Face::fixed || faces[axis][1] == Face::fixed) return true;
  }
  return false;
}

bool Box::has_lost(const Vec3<double>& position) const {
  const Vec3<double> place = upright(position);
  for (int axis = 0; axis < dimension; ++axis) {
    if (faces[axis][0] == Face::fixed && place[axis] < lo[axis]) return true;
    if (faces[axis][1] == Face::fixed && place[axis] > hi[axis]) return true;
  }
  return false;
}

void Box::wrap(Vec3<double>& position, Vec3<std::int32_t>& image) const {
  if (is_tilted()) return wrap_tilted(*this, position, image);
  for (int axis = 0; axis < 3; ++axis) {
    double& x = position[axis];
    if (!is_periodic(axis) || (x >= lo[axis] && x < hi[axis])) continue;
    double periods = std::floor((x - lo[axis]) / length(axis));
    if (!(std::abs(periods + image[axis]) < kMostPeriods)) refuse_far_position(axis, x);
    x -= periods * length(axis);
    // Rounding can leave it on the upper face, or just below the lower one.
    if (x >= hi[axis]) periods += 1;
    if (x >= hi[axis] || x < lo[axis]) x = lo[axis];
    image[axis] += static_cast<std::int32_t>(periods);
  }
}

Vec3<double> Box::unwrapping(const Vec3<std::int32_t>& image) const {
  if (!is_tilted()) return {image[0] * length(0), image[1] * length(1), image[2] * length(2)};
  return Slant{tilt, {}, 0, 0}.unwrapping(converted<double>(image), {length(0), length(1), length(2)});
}

Vec3<double> Box::unwrapped(const Vec3<double>& position, const Vec3<std::int32_t>& image) const {
  const Vec3<double> offset = unwrapping(image);
  return {position[0] + offset[0], position[1] + offset[1], position[2] + offset[2]};
}

Vec3<double> Box::separation(const Vec3<double>& a, const Vec3<double>& b) const {
  if (is_tilted()) {
    const auto half = [&](int axis) { return is_periodic(axis) ? 0.5 * length(axis) : HUGE_VAL; };
    return Slant::of(shape()).nearest(Vec3<double>{a[0] - b[0], a[1] - b[1], dimension == 3 ? a[2] - b[2] : 0},
                                      {length(0), length(1), length(2)}, {half(0), half(1), half(2)});
  }
  Vec3<double> result{};
  for (int axis = 0; axis < dimension; ++axis) {
    const double direct = a[axis] - b[axis];
    result[axis] = is_periodic(axis) && std::abs(direct) > 0.5 * length(axis)
                       ? direct - std::copysign(length(axis), direct)
                       : direct;
  }
  return result;
}

}  // namespace lockstep
