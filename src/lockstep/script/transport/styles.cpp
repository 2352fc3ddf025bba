#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> transport_fix_styles() { return {}; }

std::vector<ComputeSyntax> profile_styles() { return {}; }

}  // namespace lockstep::script
