#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "lockstep/engine/observables.hpp"
#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// The row and column of each component of a SymmetricTensor.
inline constexpr std::array<std::array<int, 2>, 6> kTensorAxes{{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};

/// What a thermometer reads.
struct Heat {
  SymmetricTensor tensor{};  ///< the sum of m v v, as an energy
  double degrees_of_freedom = 0;

  double trace() const { return tensor[0] + tensor[1] + tensor[2]; }
};

/// At the current step. It needs no forces.
Heat measure_heat(Session& session, const Thermometer& thermometer);

using Velocity = std::array<AtomFormula, 3>;

/// An atom's velocity without the motion that the thermometer leaves out at the current step.
Velocity thermal_velocity(Session& session, const Thermometer& thermometer);

/// The same for any atom, given the id of a compute or none. Atoms outside that compute's group keep their velocity.
Velocity unbiased_velocity(Session& session, std::string_view compute_id);

/// One component of m v v, as an energy, with the bits of the engine's own terms.
AtomFormula kinetic_term(const Session& session, const Velocity& velocity, int component);
AtomFormula twice_kinetic_energy(const Session& session, const Velocity& velocity);

/// Throws Error unless that compute measures a temperature.
Thermometer thermometer_of(Session& session, std::string_view compute_id);

/// The thermometer's group is replaced by the identity's. With `lists_bins` it gives an array in place of its tensor.
std::shared_ptr<Compute> temperature_compute(Identity identity, const Thermometer& thermometer = {},
                                             bool lists_bins = false);

/// `compute_modify extra/dof`. A compute that measures no temperature has no degrees of freedom to change.
void remove_degrees(Compute& compute, double count);

}  // namespace lockstep::script
