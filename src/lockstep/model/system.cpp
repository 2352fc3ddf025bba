#include "lockstep/model/system.hpp"

#include <algorithm>
#include <bit>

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
  const auto is_gone = [&](AtomId id) { return !find_atom(system.atoms, id); };
  std::erase_if(system.bonds, [&](const Bond& bond) { return is_gone(bond.first) || is_gone(bond.second); });
  std::erase_if(system.angles, [&](const Angle& angle) {
    return is_gone(angle.first) || is_gone(angle.vertex) || is_gone(angle.last);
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
  std::uint64_t hash = system.atoms.size();
  // Each round is a bijection, so one changed word always changes the result.
  const auto absorb = [&hash](std::uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9U;
    hash ^= hash >> 32;
  };
  for (const Atom& atom : system.atoms) {
    absorb(static_cast<std::uint32_t>(atom.id));
    for (int axis = 0; axis < 3; ++axis) {
      absorb(std::bit_cast<std::uint64_t>(atom.position[axis]));
      absorb(static_cast<std::uint32_t>(atom.image[axis]));
      absorb(std::bit_cast<std::uint64_t>(atom.velocity[axis]));
    }
  }
  return hash;
}

}  // namespace lockstep
