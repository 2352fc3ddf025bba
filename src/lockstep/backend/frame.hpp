#pragma once

// An open axis is treated as a periodic one so long that no atom meets an image. Its period is a power of two about
// the origin, so the fixed-point grid does not follow the faces.

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Raises problem.box.open_reach, if need be, to hold these positions and the fixed faces. Throws Error if it cannot.
void widen_frame(Problem& problem, const Spans& positions);

/// For lists of atoms that occupy these spans.
ListGeometry list_geometry(const Problem& problem, const Spans& positions);

}  // namespace lockstep
