#pragma once

// An open axis is treated as a periodic one so long that no atom meets an image. Its period is a power of two about
// the origin, so the fixed-point grid does not follow the faces.

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/box_frame.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Raises problem.box.open_reach, if need be, to hold these positions and the fixed faces. Throws Error if it cannot.
void widen_frame(Problem& problem, const Spans& positions);

Frame frame_of(const Problem& problem);

// These throw Error if the box is too long for the fixed-point grid, or too thin for the cutoff.

void check_resolution(const Frame& frame, const BoxShape& box);

/// How many periods beyond the nearest image can be within the cutoff.
Vec3<int> count_images(const Frame& frame, const BoxShape& box, double cutoff);

/// Brings a geometry up to date with a box that has changed.
void follow_box(const Frame& frame, const BoxShape& box, ListGeometry& geometry);

/// For lists of atoms that occupy these spans.
ListGeometry list_geometry(const Problem& problem, const Spans& positions);

}  // namespace lockstep
