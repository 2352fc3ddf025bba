#pragma once

#include <cstdint>

#include "lockstep/model/system.hpp"

namespace lockstep {

/// Which random numbers an atom gets.
enum class DrawOrder : std::uint8_t {
  every_atom,   ///< one stream, drawn in id order for atoms outside the group too
  group_only,   ///< one stream, drawn in id order for the group
  by_position,  ///< a stream for each atom, seeded from its position
};

struct ThermalVelocities {
  double temperature = 0;
  std::int32_t seed = 1;
  bool gaussian = false;
  DrawOrder order = DrawOrder::every_atom;
  bool without_momentum = true;
  bool without_rotation = false;
  bool add_to_present = false;
};

// Each of these acts on the atoms of `group`, and throws Error if one of them has no mass.
// Temperatures are over dimension * (atoms - 1) degrees of freedom.

void create_velocities(System& system, GroupMask group, const ThermalVelocities& request);
void scale_to_temperature(System& system, GroupMask group, double temperature);
void remove_momentum(System& system, GroupMask group);

/// Removes the rotation about the centre of mass of the unwrapped positions.
void remove_rotation(System& system, GroupMask group);

}  // namespace lockstep
