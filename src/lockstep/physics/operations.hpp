#pragma once

// The registry of per-atom operations, from which fixes are compiled.

#include "lockstep/physics/operation/average_force.hpp"
#include "lockstep/physics/operation/langevin.hpp"
#include "lockstep/physics/operation/remove_momentum.hpp"
#include "lockstep/physics/operation/rescale_temperature.hpp"
#include "lockstep/physics/operation/verlet.hpp"
#include "lockstep/physics/type_list.hpp"

namespace lockstep {

using Operations = TypeList<operation::Kick, operation::KickAndDrift, operation::Langevin, operation::Flatten,
                            operation::AverageForce, operation::RemoveMomentum, operation::RescaleTemperature>;

template <class Kind>
concept NeedsSums = requires {
  Kind::kSums;
};

}  // namespace lockstep
