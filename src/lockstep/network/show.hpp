#pragma once

#include <cstdint>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {

/// Prints the tables that `--show` asks for, with one row for each bead.
void show_tables(const System& system, std::int64_t step, const Settings& settings, io::OutputFile& log);

}  // namespace lockstep::network
