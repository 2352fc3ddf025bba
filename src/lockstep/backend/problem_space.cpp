#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lockstep/backend/problem.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// The widest window of 32-bit coordinates, in length units. It resolves 2^-23 of one.
constexpr double kWindow = 512;
constexpr int kMostWindowBits = 18;

}  // namespace

template <class Real>
Space<Real> Problem::space() const {
  Space<Real> space{};
  space.inverse_length_unit = static_cast<Real>(1 / units.length);
  // Pairs in a list can be four cutoffs apart, and must be less than half a window.
  const double window = std::max(kWindow * units.length, 16 * cutoff);
  for (int axis = 0; axis < 3; ++axis) {
    const double length = box.length(axis);
    space.lo[axis] = box.lo[axis];
    space.hi[axis] = box.hi[axis];
    space.length[axis] = length;
    space.half_length[axis] = 0.5 * length;
    space.origin[axis] = box.lo[axis] <= 0 && box.hi[axis] >= 0 ? 0 : box.lo[axis];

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
