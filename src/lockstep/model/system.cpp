#include "lockstep/model/system.hpp"

#include <algorithm>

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
  const auto is_gone = [&](AtomId id) { return !find_atom(system.atoms, id); };
  for (std::vector<Bond>* bonds : {&system.bonds, &system.idle_bonds})
    std::erase_if(*bonds, [&](const Bond& bond) { return is_gone(bond.first) || is_gone(bond.second); });
  for (std::vector<Angle>* angles : {&system.angles, &system.idle_angles}) {
    std::erase_if(*angles, [&](const Angle& angle) {
      return is_gone(angle.first) || is_gone(angle.vertex) || is_gone(angle.last);
    });
  }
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
