#include "lockstep/model/box_changes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "lockstep/model/box_shape.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

void check_tilt(const Box& box, int which) {
  const double tilt = box.tilt[which];
  if (tilt == 0) return;
  const auto [moved, leaned] = kTiltAxes[which];
  if (leaned >= box.dimension) throw Error("in two dimensions the tilts xz and yz must be 0");
  constexpr double kMostLengths = 1000;
  if (!(std::abs(tilt) <= kMostLengths * box.length(moved))) {
    throw Error(fmt::format("the tilt {} = {} is over {} times the box's length along {}", kTiltNames[which], tilt,
                            kMostLengths, "xyz"[moved]));
  }
  for (const int axis : {moved, leaned}) {
    if (!box.follows_atoms(axis, 0) && !box.follows_atoms(axis, 1)) continue;
    throw Error(fmt::format("a box with the tilt {} cannot be shrink-wrapped along {}; give it the boundary `p` or `f`",
                            kTiltNames[which], "xyz"[axis]));
  }
}

}  // namespace

void check_tilts(const Box& box) {
  for (int which = 0; which < 3; ++which) check_tilt(box, which);
}

void open_box(Box& box) {
  if (box.dimension == 2 && !box.is_periodic(2)) throw Error("in two dimensions the boundary along z must be `p`");
  for (int axis = 0; axis < 3; ++axis) {
    if (!(box.length(axis) > 0) || !std::isfinite(box.length(axis))) {
      throw Error(fmt::format("the box would reach from {} to {} along {}; its length must be finite and above 0",
                              box.lo[axis], box.hi[axis], "xyz"[axis]));
    }
    box.margin[axis] = 1e-4 * box.length(axis);
    box.least_lo[axis] = box.lo[axis];
    box.least_hi[axis] = box.hi[axis];
    if (box.faces[axis][0] == Face::shrunk) box.lo[axis] -= box.margin[axis];
    if (box.faces[axis][1] == Face::shrunk) box.hi[axis] += box.margin[axis];
  }
  check_tilts(box);
}

void ready_for_search(System& system) {
  if (!system.box.is_loose) wrap_atoms(system);
  shrink_box(system);
}

void wrap_atoms(System& system) {
  for (Atom& atom : system.atoms.change_each()) system.box.wrap(atom.position, atom.image);
  system.box.is_loose = false;
}

}  // namespace lockstep
