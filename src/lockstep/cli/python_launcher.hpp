#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::cli {

/// Replaces the process by `python -m MODULE ARGUMENT...`, with the Python package that came with this program.
/// Throws Error if there is no Python.
[[noreturn]] void exec_python_module(std::string_view module, const std::vector<std::string>& arguments);

}  // namespace lockstep::cli
