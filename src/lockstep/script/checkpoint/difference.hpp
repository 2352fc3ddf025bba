#pragma once

#include <string>
#include <vector>

#include "lockstep/io/section_file.hpp"

namespace lockstep::script {

/// One line for each way in which two checkpoints or restart files show different states, the atoms first. Clock
/// times, paths and output files are no part of a state, and a restart file is compared only in what it can hold.
/// Throws Error if either is faulty.
std::vector<std::string> describe_differences(const io::Sections& first, const io::Sections& second);

}  // namespace lockstep::script
