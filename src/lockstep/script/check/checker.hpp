#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/script/check/problem.hpp"

namespace lockstep::script {

struct Session;
struct Settings;

enum class Thoroughness : std::uint8_t {
  quick,  ///< for a script that is about to run, and will itself soon meet what is wrong with its first atoms
  full,   ///< also builds those atoms and computes their forces, and follows loops further
};

/// All that can be found wrong with a script that starts from this session, in the order of its lines. It changes
/// neither the session nor any file.
std::vector<Problem> check_script(const Source& source, const Session& session, Thoroughness thoroughness);

/// The same for a script that an Interpreter with these settings would begin with.
std::vector<Problem> check_script(const Source& source, const Settings& settings, Thoroughness thoroughness);

/// The messages of the certain ones, as one text; empty if there are none.
std::string list_faults(const std::vector<Problem>& problems);

/// For one that is not certain.
std::string warning_of(const Problem& problem);

}  // namespace lockstep::script
