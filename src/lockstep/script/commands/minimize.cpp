#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<Command> minimize_commands() { return {}; }

}  // namespace lockstep::script
