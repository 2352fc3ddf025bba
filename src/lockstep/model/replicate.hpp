#pragma once

#include "lockstep/model/system.hpp"

namespace lockstep {

/// Tiles the system. Ids and molecule numbers go on from copy to copy, x fastest. Atoms are unwrapped first, so
/// molecules stay whole, and a bond that closes through the box joins neighbouring copies.
void replicate(System& system, const Vec3<int>& copies);

}  // namespace lockstep
