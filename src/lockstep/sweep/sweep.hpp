#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/section_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/sweep/combinations.hpp"

namespace lockstep::sweep {

struct Request {
  std::vector<Axis> axes;
  std::string folder = "sweep";  ///< must be new or empty
  int most_jobs = 0;             ///< 0 for as many as suit the device
};

/// `stopped` is for a sweep with a checkpoint, which a signal or its deadline has left unfinished.
enum class Ending : std::uint8_t { all_ok, some_failed, stopped };

/// Runs the script once for every combination, each on a thread and in a folder of its own, and tells `screen` as they
/// end. A request that cannot work is an Error before anything is written.
/// Call it before the process has other threads or has used CUDA: it sets an environment variable for the driver.
Ending run_sweep(const std::string& script_path, const script::Settings& settings, const Request& request,
                 io::OutputFile& screen);

/// Likewise, from the checkpoint that the settings name, for the runs that have not ended well.
Ending resume_sweep(const script::Settings& settings, io::OutputFile& screen);

bool is_sweep(const io::Sections& checkpoint);

}  // namespace lockstep::sweep
