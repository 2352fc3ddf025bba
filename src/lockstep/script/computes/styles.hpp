#pragma once

// One table for each family of compute styles.

#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

std::vector<ComputeSyntax> temperature_styles();
std::vector<ComputeSyntax> energy_styles();
std::vector<ComputeSyntax> per_atom_styles();
std::vector<ComputeSyntax> motion_styles();
std::vector<ComputeSyntax> reduce_styles();
std::vector<ComputeSyntax> neighbour_styles();
std::vector<ComputeSyntax> rdf_styles();
std::vector<ComputeSyntax> chunk_atom_styles();
std::vector<ComputeSyntax> per_chunk_styles();

}  // namespace lockstep::script
