#pragma once

#include "lockstep/engine/compiled_fixes.hpp"
#include "lockstep/physics/operation/barostats.hpp"

namespace lockstep {

/// Throws Error if the box cannot change as the control asks.
operation::PressureGoal pressure_goal(const PressureControl& control, const System& system, const Ramp& progress);

/// What the target pressure has stored in a box, beyond `reference_volume` and the reference's strain.
struct StoredEnergy {
  double of_volume;
  double of_strain;
};
StoredEnergy stored_energy(const operation::PressureGoal& goal, std::int64_t step, const Triangular& edges,
                           const Triangular& reference, double reference_volume);

/// What a BoxRelaxation keeps in its cells.
struct RelaxationState {
  Triangular reference;
  Vec3<double> fixed_point;
  double first_volume;  ///< of this minimisation
};

/// Throws Error if these fixes cannot act on one box together.
void check_box_fixes(const std::vector<Fix>& fixes, const System& system, bool minimizes);

}  // namespace lockstep
