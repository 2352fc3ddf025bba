#pragma once

// The subcommands that start from a checkpoint. Each returns the exit status.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/script/interpreter.hpp"
#include "lockstep/sweep/sweep.hpp"

namespace lockstep::cli {

struct CheckpointRequest {
  std::string path;
  std::string folder;  ///< for the files of a branch or a replay
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> from;
  std::optional<std::int64_t> to;
  std::vector<std::string> extra_lines;
  std::string extra_script;
};

/// Ends a script that has run.
int exit_status_of(script::Interpreter& interpreter);

/// Closes the screen of a sweep.
int exit_status_of(sweep::Ending ending, io::OutputFile& screen);

/// Throws Error if it is the checkpoint of a sweep.
void require_one_run(const std::string& path, const io::Sections& checkpoint);

int resume(const CheckpointRequest& request, script::Settings settings);
int verify(const CheckpointRequest& request, const script::Settings& settings);
int replay(const CheckpointRequest& request, const script::Settings& settings);

}  // namespace lockstep::cli
