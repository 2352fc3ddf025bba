#include "lockstep/model/id_index.hpp"

#include <algorithm>
#include <utility>

namespace lockstep {

IdIndex IdIndex::of(const LongList<Atom>& atoms) {
  if (std::cmp_equal(last_id(atoms), atoms.size())) return {{{1, 0}}, static_cast<std::uint32_t>(atoms.size())};
  IdIndex index;
  for (const AtomId id : atoms.each(&Atom::id)) index.add(id);
  return index;
}

void IdIndex::add(AtomId id) {
  if (runs.empty() || std::cmp_not_equal(id - runs.back().id, count - runs.back().index)) runs.push_back({id, count});
  ++count;
}

std::optional<std::size_t> IdIndex::find(AtomId id) const {
  const auto next = std::ranges::upper_bound(runs, id, {}, &Run::id);
  if (next == runs.begin()) return std::nullopt;
  const std::size_t index = std::size_t{next[-1].index} + (id - next[-1].id);
  return index < (next == runs.end() ? count : next->index) ? std::optional(index) : std::nullopt;
}

AtomId last_id(const LongList<Atom>& atoms) { return atoms.empty() ? 0 : atoms.get(atoms.size() - 1).id; }

std::optional<std::size_t> look_up(const LongList<Atom>& atoms, AtomId id) {
  if (id < 1) return std::nullopt;
  // The first guess is right unless ids before this one are missing.
  std::size_t first = 0;
  std::size_t end = std::min<std::size_t>(atoms.size(), id);
  for (std::size_t guess = end - 1; first < end; guess = (first + end) / 2) {
    const AtomId found = atoms.get(guess).id;
    if (found == id) return guess;
    found < id ? first = guess + 1 : end = guess;
  }
  return std::nullopt;
}

}  // namespace lockstep
