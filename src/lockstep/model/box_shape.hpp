#pragma once

// The measures of a box that may be tilted.

#include <array>

#include "lockstep/model/box.hpp"

namespace lockstep {

inline constexpr std::array<const char*, 3> kTiltNames{"xy", "xz", "yz"};

/// The axis along which a tilt moves, and that of the edge which it leans.
inline constexpr std::array<std::array<int, 2>, 3> kTiltAxes{{{0, 1}, {0, 2}, {1, 2}}};

/// The vector from an atom to its next image along an axis.
Vec3<double> edge_of(const Box& box, int axis);

/// The lower and the upper corner of the block around the box.
std::array<Vec3<double>, 2> bounds_of(const Box& box);

/// Of the edges; from 0 to 1 in the box.
Vec3<double> fractions_in(const Box& box, const Vec3<double>& position);
Vec3<double> position_at(const Box& box, const Vec3<double>& fractions);

}  // namespace lockstep
