#include "lockstep/model/box.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/error.hpp"

namespace lockstep {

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

bool Box::has_lost(const Vec3<double>& position) const {
  for (int axis = 0; axis < dimension; ++axis) {
    if (faces[axis][0] == Face::fixed && position[axis] < lo[axis]) return true;
    if (faces[axis][1] == Face::fixed && position[axis] > hi[axis]) return true;
  }
  return false;
}

void Box::wrap(Vec3<double>& position, Vec3<std::int32_t>& image) const {
  constexpr double kMostPeriods = 1e9;
  for (int axis = 0; axis < 3; ++axis) {
    double& x = position[axis];
    if (!is_periodic(axis) || (x >= lo[axis] && x < hi[axis])) continue;
    double periods = std::floor((x - lo[axis]) / length(axis));
    if (!(std::abs(periods + image[axis]) < kMostPeriods)) {
      throw Error(fmt::format("the position {} = {} is too far outside the box to be wrapped into it", "xyz"[axis], x));
    }
    x -= periods * length(axis);
    // Rounding can leave it on the upper face, or just below the lower one.
    if (x >= hi[axis]) periods += 1;
    if (x >= hi[axis] || x < lo[axis]) x = lo[axis];
    image[axis] += static_cast<std::int32_t>(periods);
  }
}

Vec3<double> Box::unwrapped(const Vec3<double>& position, const Vec3<std::int32_t>& image) const {
  Vec3<double> result{};
  for (int axis = 0; axis < 3; ++axis) result[axis] = position[axis] + image[axis] * length(axis);
  return result;
}

Vec3<double> Box::separation(const Vec3<double>& a, const Vec3<double>& b) const {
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
