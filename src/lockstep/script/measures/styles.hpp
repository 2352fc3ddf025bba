#pragma once

// The computes and fixes that measure transport and structure.

#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

std::vector<ComputeSyntax> heat_flux_styles();
std::vector<ComputeSyntax> group_pair_styles();
std::vector<ComputeSyntax> bond_order_styles();
std::vector<ComputeSyntax> structure_factor_styles();
std::vector<FixSyntax> correlation_styles();
std::vector<FixSyntax> displacement_styles();

/// The words after `coord/atom orientorder`.
ComputeMaker parse_connected_neighbours(Arguments& arguments);

}  // namespace lockstep::script
