#include "lockstep/model/renumber.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lockstep {

void sort_atoms(System& system) {
  Atoms& atoms = system.atoms;
  if (std::ranges::is_sorted(atoms, {}, &Atom::id)) return;
  if (!system.columns.empty()) {
    std::vector<std::size_t> order(atoms.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return atoms[index].id; });
    for (auto& [name, column] : system.columns) {
      column.resize(atoms.size());
      std::vector<double> sorted(atoms.size());
      std::ranges::transform(order, sorted.begin(), [&values = column](std::size_t index) { return values[index]; });
      column = std::move(sorted);
    }
  }
  std::ranges::sort(atoms, {}, &Atom::id);
}

void renumber_atoms(System& system, std::span<const AtomId> ids) {
  const auto follow = [&](AtomId& id) {
    if (const auto index = find_atom(system.atoms, id)) id = ids[*index];
  };
  for (Bond& bond : system.bonds) {
    for (AtomId* id : {&bond.first, &bond.second}) follow(*id);
  }
  for (Angle& angle : system.angles) {
    for (AtomId* id : {&angle.first, &angle.vertex, &angle.last}) follow(*id);
  }
  for (std::size_t index = 0; index < ids.size(); ++index) system.atoms[index].id = ids[index];
  sort_atoms(system);
}

}  // namespace lockstep
