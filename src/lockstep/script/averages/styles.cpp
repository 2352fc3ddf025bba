#include "lockstep/script/averages/styles.hpp"

#include "lockstep/script/measures/styles.hpp"
#include "lockstep/script/registry.hpp"

namespace lockstep::script {

std::vector<FixSyntax> averaging_fix_styles() {
  return joined(time_average_styles(), chunk_average_styles(), histogram_styles(), per_atom_fix_styles(),
                correlation_styles(), displacement_styles());
}

}  // namespace lockstep::script
