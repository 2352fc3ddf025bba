#pragma once

#include <vector>

#include "lockstep/engine/simulation.hpp"

namespace lockstep::script {

/// The formula's value for each atom, in id order, at the current step. It copies the atoms from their device.
std::vector<double> evaluate_on_host(const Simulation& simulation, const AtomFormula& formula);

}  // namespace lockstep::script
