#include "lockstep/model/renumber.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "lockstep/model/links.hpp"

namespace lockstep {
namespace {

/// A list with an item for each atom, in the order that `sorted` gives their ids.
template <class T>
LongList<T> in_order_of_ids(const LongList<T>& list, const LongList<Atom>& atoms, const IdIndex& sorted) {
  auto ordered = LongList<T>::in(list.depot());
  ordered.resize(list.size());
  Tour ids = atoms.each(&Atom::id);
  auto id = ids.begin();
  Tour items = list.each();
  std::vector<std::size_t> places;
  for (std::span<const T> batch; !(batch = items.next_batch()).empty();) {
    places.clear();
    for (; places.size() < batch.size(); ++id) places.push_back(sorted.find(*id).value());
    ordered.write(Items::at(places), batch.data());
  }
  return ordered;
}

}  // namespace

std::optional<AtomId> sort_atoms(System& system) {
  const auto is_out_of_order = [last = AtomId{0}](AtomId id) mutable { return id <= std::exchange(last, id); };
  if (std::ranges::none_of(system.atoms.each(&Atom::id), is_out_of_order)) return std::nullopt;
  std::vector<AtomId> ids;
  ids.reserve(system.atoms.size());
  for (const AtomId id : system.atoms.each(&Atom::id)) ids.push_back(id);
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) return *twice;
  IdIndex sorted;
  for (const AtomId id : std::exchange(ids, {})) sorted.add(id);
  for (auto& [name, column] : system.columns) {
    column.resize(system.atoms.size());
    column = in_order_of_ids(column, system.atoms, sorted);
  }
  system.atoms = in_order_of_ids(system.atoms, system.atoms, sorted);
  return std::nullopt;
}

void renumber_atoms(System& system, std::span<const AtomId> ids) {
  const IdIndex before = IdIndex::of(system.atoms);
  for_each_link_list(system, [&](auto& links) {
    for (auto& link : links.change_each()) {
      for (const auto end : ends_of(link)) {
        if (const auto index = before.find(link.*end)) link.*end = ids[*index];
      }
    }
  });
  auto id = ids.begin();
  for (Atom& atom : system.atoms.change_each()) atom.id = *id++;
  sort_atoms(system);
}

}  // namespace lockstep
