#pragma once

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

// The commands that weaken or remove pairs.

Action parse_special_bonds(Arguments& arguments);
Action parse_neigh_modify(Arguments& arguments);

}  // namespace lockstep::script
