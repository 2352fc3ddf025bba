#include "lockstep/model/box_changes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "lockstep/numerics/error.hpp"

namespace lockstep {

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
}

void wrap_atoms(System& system) {
  for (Atom& atom : system.atoms) system.box.wrap(atom.position, atom.image);
}

}  // namespace lockstep
