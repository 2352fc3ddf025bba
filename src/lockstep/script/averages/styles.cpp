#include "lockstep/script/averages/styles.hpp"

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> averaging_fix_styles() {
  return joined(time_average_styles(), chunk_average_styles(), histogram_styles(), per_atom_fix_styles());
}

}  // namespace lockstep::script
