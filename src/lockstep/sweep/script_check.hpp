#pragma once

#include <string>

#include "lockstep/script/source.hpp"

namespace lockstep::sweep {

/// Throws Error if it is certain that the script does not take `name` as an index variable. A misspelt name would
/// otherwise give many copies of one run.
void require_index_variable(const script::Source& source, const std::string& name);

}  // namespace lockstep::sweep
