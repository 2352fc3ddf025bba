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
constexpr int kMostWindowBits = 18;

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

/// The atoms are then less than half a period apart.
double period_of(const Problem& problem, int axis) {
  return problem.box.is_periodic(axis) ? problem.box.length(axis) : 4 * reach_of(problem);
}

template <class Real>
void set_faces(const Problem& problem, int axis, Space<Real>& space) {
  const Box& box = problem.box;
  space.length[axis] = box.length(axis);
  space.is_open[axis] = !box.is_periodic(axis);
  if (box.is_periodic(axis)) {
    space.lo[axis] = box.lo[axis];
    space.hi[axis] = box.hi[axis];
    space.half_length[axis] = 0.5 * box.length(axis);
    space.origin[axis] = box.lo[axis] <= 0 && box.hi[axis] >= 0 ? 0 : box.lo[axis];
    return;
  }
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  space.lo[axis] = box.follows_atoms(axis, 0) ? -reach_of(problem) : box.lo[axis];
  space.hi[axis] = std::nextafter(box.follows_atoms(axis, 1) ? reach_of(problem) : box.hi[axis], kInfinity);
  space.half_length[axis] = kInfinity;
}

}  // namespace

void widen_frame(Problem& problem, const Spans& positions) {
  Box& box = problem.box;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (box.is_periodic(axis)) continue;
    const double lo = box.follows_atoms(axis, 0) ? positions.least[axis] : box.lo[axis];
    const double hi = box.follows_atoms(axis, 1) ? positions.largest[axis] : box.hi[axis];
    const double needed = std::max(-lo, hi);
    const double limit = std::ldexp(window_of(problem), kMostWindowBits) / 4;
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

ListGeometry list_geometry(const Problem& problem, const Spans& positions) {
  ListGeometry geometry{problem.box.dimension, {}, problem.cutoff, problem.units.length, {}};
  for (int axis = 0; axis < 3; ++axis) {
    geometry.box_length[axis] = period_of(problem, axis);
    geometry.occupied[axis] = std::max(positions.largest[axis] - positions.least[axis], 0.0);
  }
  return geometry;
}

template <class Real>
Space<Real> Problem::space() const {
  Space<Real> space{};
  space.inverse_length_unit = static_cast<Real>(1 / units.length);
  const double window = window_of(*this);
  for (int axis = 0; axis < 3; ++axis) {
    set_faces(*this, axis, space);
    const double length = period_of(*this, axis);
    int window_bits = 0;
    while (axis < box.dimension && std::ldexp(length, -window_bits) > window) ++window_bits;
    if (window_bits > kMostWindowBits) {
      throw Error(fmt::format("the box is {} long in {}; at most {} can be resolved with this force field", length,
                              "xyz"[axis], std::ldexp(window, kMostWindowBits)));
    }
    constexpr bool kIsMixed = sizeof(Real) == 4;
    space.window_shift[axis] = kIsMixed ? 32 - window_bits : 0;
    if (axis >= box.dimension) continue;
    space.grid_scale[axis] = std::ldexp(1 / length, kIsMixed ? 32 + window_bits : 32);
    space.spacing[axis] = static_cast<Real>(std::ldexp(length / units.length, space.window_shift[axis] - 64));
  }
  return space;
}

template Space<float> Problem::space<float>() const;
template Space<double> Problem::space<double>() const;

}  // namespace lockstep
