#include "lockstep/model/renumber.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lockstep/model/links.hpp"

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
  for_each_link_list(system, [&](auto& links) {
    for (auto& link : links) {
      for (const auto end : ends_of(link)) {
        if (const auto index = find_atom(system.atoms, link.*end)) link.*end = ids[*index];
      }
    }
  });
  for (std::size_t index = 0; index < ids.size(); ++index) system.atoms[index].id = ids[index];
  sort_atoms(system);
}

}  // namespace lockstep
