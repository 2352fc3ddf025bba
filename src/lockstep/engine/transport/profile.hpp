#pragma once

// Formulas for the layers of a box, and for flows that vary from place to place.

#include "lockstep/engine/formulas.hpp"

namespace lockstep::formulas {

/// Equal layers between the faces of a box.
struct Layers {
  /// As the box is now.
  explicit Layers(const Box& box) : box(box), lo(numbers(box.lo)), hi(numbers(box.hi)), tilt(numbers(box.tilt)) {}

  /// An atom's layer, from 0 to count - 1 wherever the atom is.
  F along_axis(int axis, int count) const;

  /// Likewise its bin. Those along x are neighbours.
  F bin(const VelocityBins& bins) const;

  const Box& box;
  Triple lo;
  Triple hi;
  Triple tilt;
};

Triple flow_of(const VelocityRamp& ramp);

}  // namespace lockstep::formulas
