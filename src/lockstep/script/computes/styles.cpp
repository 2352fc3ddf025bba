#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<Command> compute_commands() { return {}; }

std::vector<ComputeSyntax> compute_styles() { return {}; }

}  // namespace lockstep::script
