#include "lockstep/model/atoms.hpp"

#include <algorithm>

namespace lockstep {

std::optional<std::size_t> find_atom(const Atoms& atoms, AtomId id) {
  // Ids usually have no gaps.
  const std::size_t guess = static_cast<std::size_t>(id) - 1;
  if (guess < atoms.size() && atoms[guess].id == id) return guess;
  const auto found = std::ranges::lower_bound(atoms, id, {}, &Atom::id);
  if (found == atoms.end() || found->id != id) return std::nullopt;
  return found - atoms.begin();
}

}  // namespace lockstep
