#pragma once

// Temperatures beside a flow that varies from place to place. Each is for the current step.

#include "lockstep/script/computes/temperature.hpp"

namespace lockstep::script {

/// The flow at an atom's place, for a thermometer that has a profile.
Velocity profile_flow(Session& session, const Thermometer& thermometer);

// These are for one that has bins.

/// Returns the number of atoms.
double sum_heat_of_bins(Session& session, const Thermometer& thermometer, SymmetricTensor& tensor);

/// The number of atoms in each bin, and their temperature.
Columns temperatures_of_bins(Session& session, const Thermometer& thermometer);

}  // namespace lockstep::script
