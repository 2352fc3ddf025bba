#pragma once

#include "lockstep/model/system.hpp"

namespace lockstep::io {

/// Throws Error unless a system from a file keeps what the commands that build one make sure of. It may be incomplete.
void check_system(const System& system);

}  // namespace lockstep::io
