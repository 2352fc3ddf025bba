#pragma once

#include <string>

#include "lockstep/network/settings.hpp"

namespace lockstep::network {

/// Writes a shell script that runs this binary with `settings`, from any folder and with nothing on PATH. The
/// basename lies in the script's folder, and the script refers to files there by name, so that the folder can move.
void write_run_script(const std::string& path, const Settings& settings);

}  // namespace lockstep::network
