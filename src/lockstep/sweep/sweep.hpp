#pragma once

#include <string>
#include <vector>

#include "lockstep/io/output_file.hpp"
#include "lockstep/io/text.hpp"
#include "lockstep/script/interpreter.hpp"
#include "lockstep/sweep/combinations.hpp"

namespace lockstep::sweep {

struct Request {
  std::vector<Axis> axes;
  std::string folder = "sweep";  ///< must be new or empty
  int most_jobs = 0;             ///< 0 for as many as suit the device
};

/// Runs the script once for every combination, each on a thread and in a folder of its own, and tells `screen` as they
/// end. True if none failed. A request that cannot work is an Error before anything is written.
/// Call it before the process has other threads or has used CUDA: it sets an environment variable for the driver.
bool run_sweep(const std::string& script_path, const script::Settings& settings, const Request& request,
               io::OutputFile& screen);

}  // namespace lockstep::sweep
