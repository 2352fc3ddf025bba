#pragma once

#include <vector>

#include "lockstep/script/check/problem.hpp"
#include "lockstep/script/variables.hpp"

namespace lockstep::script {

/// Parses every line of a script and of the files that it includes, also those that no run may reach. `variables` are
/// those defined so far.
std::vector<Problem> check_syntax(const Source& source, const Variables& variables, bool allows_programs);

}  // namespace lockstep::script
