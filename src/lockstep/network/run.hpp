#pragma once

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {

/// Reads the input and runs from Noffset to Nsim, writing the tables, the continue script and the log. Throws Error.
void run(const Settings& settings, io::OutputFile& log);

}  // namespace lockstep::network
