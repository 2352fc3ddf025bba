#pragma once

#include <cstdint>
#include <optional>

#include "lockstep/model/selection.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

/// Which random numbers an atom gets.
enum class DrawOrder : std::uint8_t {
  every_atom,   ///< one stream, drawn in id order for atoms outside the group too
  group_only,   ///< one stream, drawn in id order for the group
  by_position,  ///< a stream for each atom, seeded from its position
};

struct TemperatureGoal {
  double temperature = 0;
  std::optional<Thermometer> thermometer = {};  ///< unless given, all motion of the group counts
  bool keeps_bias = false;                      ///< the motion that the thermometer leaves out stays as it is
};

struct ThermalVelocities {
  TemperatureGoal goal;
  std::int32_t seed = 1;
  bool gaussian = false;
  DrawOrder order = DrawOrder::every_atom;
  bool without_momentum = true;
  bool without_rotation = false;
  bool add_to_present = false;
};

// Each of these acts on the atoms of `group`, and throws Error if one of them has no mass.

void create_velocities(System& system, GroupMask group, const ThermalVelocities& request);
void scale_to_temperature(System& system, GroupMask group, const TemperatureGoal& goal);
void remove_momentum(System& system, GroupMask group);

/// Removes the rotation about the centre of mass of the unwrapped positions.
void remove_rotation(System& system, GroupMask group);

}  // namespace lockstep
