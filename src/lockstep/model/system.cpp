#include "lockstep/model/system.hpp"

#include <algorithm>

#include "lockstep/model/links.hpp"
#include "lockstep/numerics/digest.hpp"

namespace lockstep {
namespace {

template <class T>
void erase_flagged(std::vector<T>& values, const std::vector<bool>& is_erased) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!is_erased[index]) values[kept++] = values[index];
  }
  values.resize(kept);
}

}  // namespace

void erase_atoms(System& system, const std::vector<bool>& is_erased) {
  erase_flagged(system.atoms, is_erased);
  for (auto& [name, column] : system.columns) erase_flagged(column, is_erased);
  for_each_link_list(system, [&](auto& links) {
    std::erase_if(links, [&](const auto& link) {
      return count_ends(system.atoms, link, [](std::size_t /*index*/) { return true; }) < ends_of(link).size();
    });
  });
}

void shrink_box(System& system) {
  if (system.atoms.empty() || !system.box.follows_atoms()) return;
  Vec3<double> least = system.atoms.front().position;
  Vec3<double> largest = least;
  for (const Atom& atom : system.atoms) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], atom.position[axis]);
      largest[axis] = std::max(largest[axis], atom.position[axis]);
    }
  }
  system.box.shrink_to(least, largest);
}

std::uint64_t state_hash(const System& system) {
  Digest digest{system.atoms.size()};
  for (const Atom& atom : system.atoms) {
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
