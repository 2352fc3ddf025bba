#pragma once

#include <string>

namespace lockstep::cli {

/// Compares two checkpoints or restart files. The exit status is as from `cmp`: 0 if they hold the same state, 1 if
/// they differ, and 2 if one cannot be read.
int diff(const std::string& first_path, const std::string& second_path);

}  // namespace lockstep::cli
