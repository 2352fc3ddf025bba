#pragma once

#include <string>
#include <vector>

#include "lockstep/script/source.hpp"
#include "lockstep/script/variables.hpp"

namespace lockstep::script {

struct Problem {
  std::string message;  ///< with its file and line

  /// False if a condition may keep the script from ever reaching the line, so that it may still be valid.
  bool is_certain = true;
};

/// Parses a script and the files that it includes without running anything. `variables` are those defined so far.
std::vector<Problem> check_script(const Source& source, const Variables& variables, bool allows_programs);

}  // namespace lockstep::script
