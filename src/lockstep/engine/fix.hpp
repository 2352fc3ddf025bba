#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "lockstep/model/atoms.hpp"

namespace lockstep {

/// Velocity Verlet.
struct Nve {};

/// Friction and uniform noise. The target temperature goes linearly from start to stop over the run.
struct Langevin {
  double start_temperature = 0;
  double stop_temperature = 0;
  double damping_time = 1;
  std::uint32_t seed = 1;
};

/// Removes the group's centre-of-mass velocity after each step that is a multiple of `every`.
struct RemoveMomentum {
  std::int64_t every = 1;
  std::array<bool, 3> axes{true, true, true};
};

/// Moves the temperature by `fraction` of the way to its target, if it is more than `window` away.
/// Its one output is the energy that it has taken out so far.
struct RescaleTemperature {
  std::int64_t every = 1;
  double start_temperature = 0;
  double stop_temperature = 0;
  double window = 0;
  double fraction = 1;
  std::optional<int> removed_degrees_of_freedom;  ///< the dimension, unless given
};

/// Gives each atom the group's mean force plus `extra`, on the axes that have a value.
/// Its three outputs are the group's total force before that.
struct AverageForce {
  std::array<std::optional<double>, 3> extra;
};

/// Changes nothing: a two-dimensional system stays in its plane with or without it.
struct Enforce2d {};

using FixStyle = std::variant<Nve, Langevin, RemoveMomentum, RescaleTemperature, AverageForce, Enforce2d>;

struct Fix {
  std::string id;
  GroupMask group = kGroupAll;
  FixStyle style;
};

}  // namespace lockstep
