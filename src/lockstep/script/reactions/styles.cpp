#include "lockstep/script/reactions/styles.hpp"

namespace lockstep::script {

std::vector<FixSyntax> reaction_fix_styles() {
  return {
      {"bond/create",
       "EVERY ITYPE JTYPE DISTANCE BOND_TYPE [iparam MOST NEW_TYPE] [jparam MOST NEW_TYPE] [prob FRACTION SEED] "
       "[atype TYPE] [dtype TYPE] [itype TYPE] [molecule off|inter|intra]",
       parse_bond_create},
      {"bond/break", "EVERY BOND_TYPE DISTANCE [prob FRACTION SEED]", parse_bond_break},
      {"deposit",
       "N TYPE EVERY SEED region ID [id max|next] [global LO HI] [local LO HI DELTA] [near DISTANCE] "
       "[gaussian X Y Z SIGMA] [attempt N] [rate V] [vx|vy|vz LO HI] [target X Y Z] [mol TEMPLATE] [molfrac SHARE...] "
       "[orient X Y Z] [var NAME] [set x|y|z NAME] [units lattice|box]",
       parse_deposit},
      {"evaporate", "EVERY N REGION SEED [molecule yes|no]", parse_evaporate},
  };
}

}  // namespace lockstep::script
