#pragma once

#include <vector>

#include "lockstep/script/check/checker.hpp"

namespace lockstep::script {

/// Takes a Rehearsal through the lines that a script will reach, as far as that can be foreseen.
std::vector<Problem> rehearse(const Source& source, const Session& from, Thoroughness thoroughness);

}  // namespace lockstep::script
