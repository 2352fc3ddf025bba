#pragma once

// One table for each family of averaging fixes.

#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

std::vector<FixSyntax> time_average_styles();
std::vector<FixSyntax> chunk_average_styles();
std::vector<FixSyntax> histogram_styles();
std::vector<FixSyntax> per_atom_fix_styles();

}  // namespace lockstep::script
