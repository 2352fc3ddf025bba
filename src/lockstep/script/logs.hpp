#pragma once

// The logs that a session's settings name.

#include <string>

#include "lockstep/io/output_file.hpp"

namespace lockstep::script {

struct Session;
struct Settings;

void open_screen(Session& session, const Settings& settings, io::OutputFile::Mode mode);
void open_log(Session& session, const Settings& settings);
void open_thermo_table(Session& session, const Settings& settings);
std::string first_line_of_log(const Settings& settings);

}  // namespace lockstep::script
