#include "lockstep/model/system.hpp"

#include <algorithm>
#include <optional>

#include "lockstep/model/id_index.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/numerics/digest.hpp"

namespace lockstep {
namespace {

template <class T>
void erase_flagged(LongList<T>& values, const std::vector<bool>& is_erased) {
  values.erase_if([flag = is_erased.begin()](const T& /*value*/) mutable -> bool { return *flag++; });
}

}  // namespace

void stow(System& system, Depot* depot) {
  system.atoms.stow(depot);
  for_each_link_list(system, [&](auto& links) { links.stow(depot); });
  for (auto& [name, column] : system.columns) column.stow(depot);
}

std::size_t count_members(const System& system, GroupMask group) {
  if (group == kGroupAll) return system.atoms.size();
  return std::ranges::count_if(system.atoms.each(&Atom::groups), [=](GroupMask own) { return (own & group) != 0; });
}

void erase_atoms(System& system, const std::vector<bool>& is_erased) {
  erase_flagged(system.atoms, is_erased);
  for (auto& [name, column] : system.columns) erase_flagged(column, is_erased);
  std::optional<IdIndex> ids;
  for_each_link_list(system, [&](auto& links) {
    if (links.empty()) return;
    if (!ids) ids = IdIndex::of(system.atoms);
    links.erase_if([&](const auto& link) {
      return count_ends(*ids, link, [](std::size_t /*index*/) { return true; }) < ends_of(link).size();
    });
  });
}

Box shrunk_box(const System& system) {
  Box box = system.box;
  if (system.atoms.empty() || !box.follows_atoms()) return box;
  Vec3<double> least = system.atoms.get(0).position;
  Vec3<double> largest = least;
  for (const Vec3<double>& position : system.atoms.each(&Atom::position)) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], position[axis]);
      largest[axis] = std::max(largest[axis], position[axis]);
    }
  }
  box.shrink_to(least, largest);
  return box;
}

std::uint64_t state_hash(const System& system) {
  Digest digest{system.atoms.size()};
  for (const Atom& atom : system.atoms.each()) {
    digest.add(static_cast<std::uint32_t>(atom.id));
    for (int axis = 0; axis < 3; ++axis) {
      digest.add_number(atom.position[axis]);
      digest.add(static_cast<std::uint32_t>(atom.image[axis]));
      digest.add_number(atom.velocity[axis]);
    }
  }
  return digest.value;
}

}  // namespace lockstep
