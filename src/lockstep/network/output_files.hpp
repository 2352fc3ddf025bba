#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/network/settings.hpp"

namespace lockstep::network {

std::string table_path(const Settings& settings, std::int64_t step);
std::string continue_script_path(const Settings& settings);

/// The first step after `step` at which a table is written.
std::int64_t next_output_step(const Settings& settings, std::int64_t step);

/// The absolute folder of a file that need not exist yet, without links. Throws Error if there is no such folder.
std::filesystem::path folder_of(const std::string& path);

/// True if writing `path` would replace the input, under whatever name.
bool is_input(const Settings& settings, const std::string& path);

/// Throws Error if the output folder is missing or the run would replace its input.
void check_output_paths(const Settings& settings);

/// Whatever stops the process or the machine, `path` holds either what it held before or all that `fill` writes.
void write_atomically(const std::string& path, const std::function<void(io::OutputFile&)>& fill,
                      bool executable = false);

}  // namespace lockstep::network
