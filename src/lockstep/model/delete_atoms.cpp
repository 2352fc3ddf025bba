#include "lockstep/model/delete_atoms.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lockstep/model/links.hpp"
#include "lockstep/model/near_pairs.hpp"
#include "lockstep/model/renumber.hpp"
#include "lockstep/model/spheres.hpp"

namespace lockstep {

std::vector<bool> overlapping_atoms(const System& system, GroupMask first, GroupMask second, double distance) {
  const Atoms& atoms = system.atoms;
  const ForceField& field = system.force_field;
  BondDistances distances(system);
  std::vector<bool> goes(atoms.size());
  std::vector<std::pair<std::size_t, std::size_t>> if_other_stays;
  for_each_pair_between(system, first, second, distance, [&](std::size_t i, std::size_t j, double squared) {
    if (goes[i] || squared >= distance * distance) return;
    const int apart = distances.between(i, j);
    if (apart > 0 && field.special_weights[apart - 1] == 0 && field.coulomb_weights[apart - 1] == 0) return;
    if ((atoms[i].groups & first) != 0 && (atoms[j].groups & second) != 0) {
      goes[i] = true;
    } else {
      if_other_stays.emplace_back(j, i);
    }
  });
  std::ranges::sort(if_other_stays);
  for (const auto& [atom, other] : if_other_stays) goes[atom] = goes[atom] || !goes[other];
  return goes;
}

void delete_atoms(System& system, const std::vector<bool>& is_deleted, NewIds new_ids) {
  erase_atoms(system, is_deleted);
  settle_masses(system);
  if (new_ids == NewIds::none) return;
  std::vector<AtomId> ids(system.atoms.size());
  std::iota(ids.begin(), ids.end(), 1);
  if (new_ids == NewIds::last_fill_gaps) {
    auto front = ids.begin();
    auto back = ids.rbegin();
    for (std::size_t place = 0; place < ids.size(); ++place) {
      (is_deleted[place] ? *back++ : *front++) = static_cast<AtomId>(place + 1);
    }
  }
  renumber_atoms(system, ids);
}

}  // namespace lockstep
