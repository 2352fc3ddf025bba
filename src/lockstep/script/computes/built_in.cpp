#include "lockstep/script/computes/built_in.hpp"

namespace lockstep::script {

std::vector<std::shared_ptr<Compute>> built_in_computes() { return {}; }

}  // namespace lockstep::script
