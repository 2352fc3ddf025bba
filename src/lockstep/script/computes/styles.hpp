#pragma once

// One table for each family of compute styles.

#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

std::vector<ComputeSyntax> temperature_styles();
std::vector<ComputeSyntax> energy_styles();

}  // namespace lockstep::script
