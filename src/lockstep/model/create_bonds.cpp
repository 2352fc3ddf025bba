#include "lockstep/model/create_bonds.hpp"

#include <array>

#include "lockstep/model/limits.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/near_pairs.hpp"

namespace lockstep {

void bond_near_pairs(System& system, const BondRule& rule) {
  BondDistances distances(system);
  const ForceField& field = system.force_field;
  std::vector<Bond> made;
  const auto join = [&](std::size_t i, std::size_t j, double squared) {
    if (squared < rule.shortest * rule.shortest) return;
    const int apart = distances.between(i, j);
    if (apart == 1) return;
    if (apart > 1 && field.special_weights[apart - 1] == 0 && field.coulomb_weights[apart - 1] == 0) return;
    if (made.size() == made.capacity()) require_room_for_bonds(2 * static_cast<double>(made.size()));
    made.push_back({rule.type, system.atoms[i].id, system.atoms[j].id});
  };
  for_each_pair_between(system, rule.first_group, rule.second_group, rule.longest, join);
  system.bonds.append(made);
}

}  // namespace lockstep
