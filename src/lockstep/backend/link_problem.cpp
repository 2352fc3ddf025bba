#include "lockstep/backend/link_problem.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/backend/topology.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {

bool LinkProblem::has_lean_links() const {
  return arms.most == 0 && weighted.most == 0 && torsions.most == 0 && bonds.style != kByParts;
}

void LinkProblem::tabulate_all_links(const System& system, const KernelUnits& units, Precision precision,
                                     bool has_coulomb) {
  const ForceField& field = system.force_field;
  bonds = tabulate_links(LinkKind::bond, system, field.bond, units, precision);
  angles = tabulate_links(LinkKind::angle, system, field.angle, units, precision);
  bond_parts = tabulate_parts(LinkKind::bond, system, units, precision);
  angle_parts = tabulate_parts(LinkKind::angle, system, units, precision);
  dihedrals = tabulate_torsions(LinkKind::dihedral, system, units, precision);
  impropers = tabulate_torsions(LinkKind::improper, system, units, precision);
  special_weights = field.special_weights;
  coulomb_weights = has_coulomb ? field.coulomb_weights : special_weights;
  for (const double weight : special_weights) {
    if (!(weight >= 0 && weight <= 1))
      throw Error(fmt::format("a special_bonds weight must be from 0 to 1, not {}", weight));
  }
}

void LinkProblem::list_links(const System& system, std::size_t listed, const std::vector<Shunning>& shunning,
                             bool has_coulomb) {
  bonded = list_bonds(system, bond_type);
  SpecialPairs special = list_special_pairs(system, listed, bonded, has_coulomb);
  arms = list_arms(system);
  torsions = list_torsions(system);
  weighted = list_weighted_pairs(system, special, shunning, has_coulomb);
  excluded = std::move(special.lists);
  limit_pulls();
}

void LinkProblem::limit_pulls() const {
  if (std::uint64_t{arms.most} + weighted.most + std::uint64_t{2} * torsions.most > kMostFastTerms)
    throw Error(fmt::format("an atom has more than {} pulls from angles, dihedrals and weighted special pairs",
                            kMostFastTerms));
}

}  // namespace lockstep
