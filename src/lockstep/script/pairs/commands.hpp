#pragma once

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

Action parse_pair_style(Arguments& arguments);
Action parse_pair_modify(Arguments& arguments);
Action parse_pair_coeff(Arguments& arguments);
Action parse_pair_write(Arguments& arguments);

/// Whether the next word begins as a number does, and is no name of a file.
bool is_number_next(const Arguments& arguments);

}  // namespace lockstep::script
