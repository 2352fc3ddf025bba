#pragma once

// From a box to the Space of the kernels, and an atom's way back into it. A GPU runs this too when the box changes.

#include <cstdint>

#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/numerics/space.hpp"
#include "lockstep/physics/operation/box.hpp"

namespace lockstep {

/// What a Space depends on, other than the shape of the box. frame.hpp explains open axes.
struct Frame {
  static constexpr int kMostWindowBits = 18;

  int dimension;
  Vec3<bool> is_open;
  Vec3<bool> follows_atoms[2];  ///< the lower and the upper faces
  double reach;                 ///< of open axes, to each side of the origin
  double window;                ///< the longest stretch that 32-bit coordinates may cover
  double inverse_length_unit;

  LOCKSTEP_INLINE double period(const BoxShape& box, int axis) const {
    return is_open[axis] ? 4 * reach : box.length(axis);
  }

  /// Each axis sets fields of its own, so three threads can do one each.
  template <class Real>
  LOCKSTEP_INLINE void fit(const BoxShape& box, int axis, Space<Real>& space) const {
    fit_faces(box, axis, space);
    const double length = period(box, axis);
    int window_bits = 0;
    const auto two_to = [](int power) LOCKSTEP_LAMBDA { return static_cast<double>(std::uint64_t{1} << power); };
    while (axis < dimension && length > window * two_to(window_bits) && window_bits < kMostWindowBits) ++window_bits;
    constexpr bool kIsMixed = sizeof(Real) == 4;
    const int shift = space.window_shift[axis] = kIsMixed ? 32 - window_bits : 0;
    space.grid_scale[axis] = axis < dimension ? 1 / length * two_to(kIsMixed ? 32 + window_bits : 32) : 0;
    space.spacing[axis] =
        axis < dimension ? static_cast<Real>(length * inverse_length_unit * (two_to(shift) * 0x1p-64)) : 0;

    space.slant.tilt[axis] = box.tilt[axis];
    space.slant.slope[axis] = Slant::slope_of(box, axis);
    space.slope[axis] = static_cast<Real>(space.slant.slope[axis]);
    if (axis != 0) return;
    space.inverse_length_unit = static_cast<Real>(inverse_length_unit);
    space.has_tilt = box.is_tilted();
    space.slant.lo_y = box.lo[1];
    space.slant.lo_z = box.lo[2];
  }

  template <class Real>
  LOCKSTEP_INLINE Space<Real> space(const BoxShape& box) const {
    Space<Real> space{};
    for (int axis = 0; axis < 3; ++axis) fit(box, axis, space);
    return space;
  }

  /// See CellGrid::follow.
  template <class Real>
  LOCKSTEP_INLINE bool lets_follow(CellGrid& grid, const Space<Real>& space) const {
    Vec3<float> lengths;
    Vec3<float> slopes;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      lengths[axis] = static_cast<float>((is_open[axis] ? 4 * reach : space.length[axis]) * inverse_length_unit);
      slopes[axis] = static_cast<float>(space.slope[axis]);
    }
    return grid.follow(lengths, slopes);
  }

 private:
  template <class Real>
  LOCKSTEP_INLINE void fit_faces(const BoxShape& box, int axis, Space<Real>& space) const {
    space.length[axis] = box.length(axis);
    space.is_open[axis] = is_open[axis];
    if (is_open[axis]) {
      space.lo[axis] = follows_atoms[0][axis] ? -reach : box.lo[axis];
      space.hi[axis] = ::nextafter(follows_atoms[1][axis] ? reach : box.hi[axis], HUGE_VAL);
      space.half_length[axis] = HUGE_VAL;
      space.origin[axis] = 0;
      return;
    }
    const double slack = box.is_tilted() ? box.slack() : 0;
    space.lo[axis] = box.lo[axis] - slack;
    space.hi[axis] = box.hi[axis] + slack;
    space.half_length[axis] = 0.5 * box.length(axis);
    space.origin[axis] = box.lo[axis] <= 0 && box.hi[axis] >= 0 ? 0 : box.lo[axis];
  }
};

/// Wraps an atom that has moved. `box` is null if it is still. With `is_carried`, the atom's velocity becomes that of
/// its image in the flow.
template <class Real>
LOCKSTEP_INLINE void bring_back(const Space<Real>& space, const MovingBox* box, bool is_carried, Vec3<double>& position,
                                Vec3<double>& velocity, Vec3<std::int32_t>& image) {
  const bool has_flipped = box != nullptr && box->has_flipped();
  if (has_flipped) {
    image[1] -= static_cast<std::int32_t>(box->flips[kYz]) * image[2];
    image[0] -= static_cast<std::int32_t>(box->flips[kXy]) * image[1];
    image[0] -= static_cast<std::int32_t>(box->flips[kXz]) * image[2];
  }
  const Vec3<int> periods = space.wrap(position, has_flipped);
  for (int axis = 0; axis < 3; ++axis) image[axis] += periods[axis];
  if (box == nullptr || !is_carried || (periods[0] | periods[1] | periods[2]) == 0) return;
  const Vec3<double> jump = box->flow.matrix.times(space.unwrapping(converted<double>(periods)));
  for (int axis = 0; axis < 3; ++axis) velocity[axis] -= jump[axis];
}

}  // namespace lockstep
