#include "lockstep/script/commands/exclusions.hpp"
#include "lockstep/script/pairs/commands.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

Action parse_dielectric(Arguments& arguments) {
  const double dielectric = arguments.positive("the dielectric constant");
  return [=](Session& session) { session.workspace.edit().force_field.dielectric = dielectric; };
}

constexpr Command kForceFieldCommands[] = {
    {"neigh_modify",
     "[delay|every|page|one|binsize N] [check|once|cluster yes|no] [collection/type|collection/interval N VALUE...] "
     "[include all] [exclude type TYPE TYPE | group GROUP GROUP | molecule/intra|molecule/inter GROUP | none]",
     parse_neigh_modify},
    {"pair_style",
     "STYLE CUTOFF | yukawa|coul/debye KAPPA CUTOFF | lj/gromacs INNER CUTOFF | lj/cut/coul/cut CUTOFF [CUTOFF] | "
     "lj/cut/coul/debye KAPPA CUTOFF [CUTOFF] | dpd T CUTOFF SEED | dpd/tstat T T CUTOFF SEED | "
     "table lookup|linear|spline N | formula TEXT CUTOFF | lj/cubic | eam | eam/alloy | eam/fs | "
     "hybrid|hybrid/overlay STYLE SETTING... ... | zero CUTOFF [nocoeff] [full] | none",
     parse_pair_style},
    {"pair_coeff", "TYPES TYPES [STYLE [N]] COEFFICIENT... [CUTOFF] [wca]", parse_pair_coeff},
    {"pair_modify", "[pair STYLE [N]] [shift yes|no] [tail yes|no] [mix geometric|arithmetic|sixthpower]",
     parse_pair_modify},
    {"pair_write", "TYPE TYPE N r|rsq INNER OUTER FILE KEYWORD [CHARGE CHARGE]", parse_pair_write},
    {"dielectric", "CONSTANT", parse_dielectric},
};

}  // namespace

std::vector<Command> force_field_commands() { return joined(kForceFieldCommands, link_commands()); }

}  // namespace lockstep::script
