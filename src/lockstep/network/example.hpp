#pragma once

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"

namespace lockstep::network {

/// Writes example.sh and its start file in the current folder, each only if its name is free, and says what it did.
void write_example(io::OutputFile& log);

}  // namespace lockstep::network
