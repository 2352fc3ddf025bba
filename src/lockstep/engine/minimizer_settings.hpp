#pragma once

#include <cstdint>

namespace lockstep {

struct MinimizerSettings {
  enum class Style : std::uint8_t { conjugate_gradient, steepest_descent, fire };
  enum class Line : std::uint8_t { backtrack, quadratic, force_zero };
  enum class Norm : std::uint8_t { two, largest_atom, largest_component };
  enum class Integrator : std::uint8_t { euler_implicit, verlet, leapfrog, euler_explicit };

  Style style = Style::conjugate_gradient;
  double longest_move = 0.1;  ///< along an axis, in one iteration
  Line line = Line::quadratic;
  Norm norm = Norm::two;

  // FIRE
  Integrator integrator = Integrator::euler_implicit;
  double longest_timestep = 10;  ///< over the simulation's own
  double shortest_timestep = 0.02;
  std::int64_t delay = 20;  ///< iterations downhill before the time step grows
  double growth = 1.1;
  double shrinkage = 0.5;
  double first_mixing = 0.25;
  double mixing_decay = 0.99;
  std::int64_t most_uphill = 2000;
  bool steps_back = true;
  bool has_first_delay = true;
};

}  // namespace lockstep
