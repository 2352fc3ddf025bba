#include "lockstep/backend/link_problem.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/backend/topology.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {

bool LinkProblem::has_lean_links() const { return arms.most == 0 && weighted.most == 0; }

void LinkProblem::compile_links(const System& system, const KernelUnits& units, Precision precision,
                                const std::vector<Shunning>& shunning, bool has_coulomb) {
  const ForceField& field = system.force_field;
  bonds = tabulate_links(LinkKind::bond, system, field.bond, units, precision);
  angles = tabulate_links(LinkKind::angle, system, field.angle, units, precision);
  bonded = list_bonds(system, bond_type);
  special_weights = field.special_weights;
  coulomb_weights = has_coulomb ? field.coulomb_weights : special_weights;
  SpecialPairs special = list_special_pairs(system, bonded, has_coulomb);
  arms = list_arms(system);
  weighted = list_weighted_pairs(system, special, shunning, has_coulomb);
  excluded = std::move(special.lists);
  if (arms.most + weighted.most > kMostFastTerms)
    throw Error(fmt::format("an atom has more than {} arms of angles and weighted special pairs", kMostFastTerms));
}

}  // namespace lockstep
