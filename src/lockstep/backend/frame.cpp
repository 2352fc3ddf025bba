#include "lockstep/backend/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// The widest window of 32-bit coordinates, in length units. It resolves 2^-23 of one.
constexpr double kWindow = 512;
constexpr double kMostImages = 1e6;

/// In length units. Each widening costs float64 positions four bits of resolution.
constexpr double kFirstReach = 4096;
constexpr double kWidening = 16;

/// Pairs in a list can be four cutoffs apart, and must be less than half a window.
double window_of(const Problem& problem) { return std::max(kWindow * problem.units.length, 16 * problem.cutoff); }

double reach_of(const Problem& problem) {
  double reach = kFirstReach * problem.units.length;
  while (reach < problem.box.open_reach || reach < window_of(problem)) reach *= kWidening;
  return reach;
}

}  // namespace

void widen_frame(Problem& problem, const Spans& positions) {
  Box& box = problem.box;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (box.is_periodic(axis)) continue;
    const double lo = box.follows_atoms(axis, 0) ? positions.least[axis] : box.lo[axis];
    const double hi = box.follows_atoms(axis, 1) ? positions.largest[axis] : box.hi[axis];
    const double needed = std::max(-lo, hi);
    const double limit = std::ldexp(window_of(problem), Frame::kMostWindowBits) / 4;
    while (needed > reach_of(problem)) {
      box.open_reach = kWidening * reach_of(problem);
      if (box.open_reach <= limit) continue;
      throw Error(
          fmt::format("an atom or a face is {:.6g} from the origin along {}; at most {:.6g} can be resolved with "
                      "this force field. If the run has blown up, look for overlaps or shorten the time step",
                      needed, "xyz"[axis], box.open_reach / kWidening));
    }
  }
}

Frame frame_of(const Problem& problem) {
  const Box& box = problem.box;
  Frame frame{box.dimension, {}, {}, reach_of(problem), window_of(problem), 1 / problem.units.length};
  for (int axis = 0; axis < 3; ++axis) {
    frame.is_open[axis] = !box.is_periodic(axis);
    for (int side = 0; side < 2; ++side) frame.follows_atoms[side][axis] = box.follows_atoms(axis, side);
  }
  return frame;
}

void check_resolution(const Frame& frame, const BoxShape& box) {
  const double longest = std::ldexp(frame.window, Frame::kMostWindowBits);
  for (int axis = 0; axis < frame.dimension; ++axis) {
    if (frame.period(box, axis) <= longest) continue;
    throw Error(fmt::format("the box is {} long in {}; at most {} can be resolved with this force field",
                            frame.period(box, axis), "xyz"[axis], longest));
  }
}

Vec3<int> count_images(const Frame& frame, const BoxShape& box, double cutoff) {
  const Slant slant = Slant::of(box);
  Vec3<int> images{};
  double total = 1;
  for (int axis = 0; axis < frame.dimension; ++axis) {
    if (frame.is_open[axis]) continue;
    // The margin covers the rounding of float32 separations.
    const double periods = std::floor(cutoff / (box.length(axis) * slant.narrowing(axis)) * (1 + 1e-6) + 0.5);
    total *= 2 * periods + 1;
    if (!(total <= kMostImages))
      throw Error(fmt::format("the cutoff {} reaches over a million images of the box", cutoff));
    images[axis] = static_cast<int>(periods);
  }
  return images;
}

void follow_box(const Frame& frame, const BoxShape& box, ListGeometry& geometry) {
  check_resolution(frame, box);
  for (int axis = 0; axis < 3; ++axis) {
    const double period = frame.period(box, axis);
    if (geometry.box_length[axis] > 0) geometry.occupied[axis] *= period / geometry.box_length[axis];
    geometry.box_length[axis] = period;
  }
  geometry.slope = Slant::of(box).slope;
  geometry.images = count_images(frame, box, geometry.cutoff);
}

ListGeometry list_geometry(const Problem& problem, const Spans& positions) {
  ListGeometry geometry{problem.box.dimension, {}, problem.cutoff, problem.units.length, {}};
  for (int axis = 0; axis < 3; ++axis)
    geometry.occupied[axis] = std::max(positions.largest[axis] - positions.least[axis], 0.0);
  follow_box(frame_of(problem), problem.box.shape(), geometry);
  return geometry;
}

template <class Real>
Space<Real> Problem::space() const {
  const Frame frame = frame_of(*this);
  check_resolution(frame, box.shape());
  return frame.space<Real>(box.shape());
}

template Space<float> Problem::space<float>() const;
template Space<double> Problem::space<double>() const;

}  // namespace lockstep
