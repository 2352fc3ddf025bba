#include "lockstep/model/system.hpp"

#include <bit>

namespace lockstep {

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
