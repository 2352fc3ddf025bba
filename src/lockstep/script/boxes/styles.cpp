#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> box_fix_styles() { return {}; }

}  // namespace lockstep::script
