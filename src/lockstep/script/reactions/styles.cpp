#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> reaction_fix_styles() { return {}; }

std::vector<Command> molecule_commands() { return {}; }

}  // namespace lockstep::script
