#pragma once

#include <memory>
#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// thermo_temp, thermo_pe and thermo_press, which every simulation has.
std::vector<std::shared_ptr<Compute>> built_in_computes();

}  // namespace lockstep::script
