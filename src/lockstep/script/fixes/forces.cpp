#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> force_fix_styles() { return {}; }

}  // namespace lockstep::script
