#pragma once

#include <string>

namespace lockstep::cli {

/// What `lockstep info` prints: the versions, the processor and the cards, with their memory.
std::string describe_machine();

}  // namespace lockstep::cli
