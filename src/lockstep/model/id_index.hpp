#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/long_list.hpp"

namespace lockstep {

/// The index of each id, without the atoms. It takes memory only for the gaps between ids.
struct IdIndex {
  /// Of ids that follow each other.
  struct Run {
    AtomId id;
    std::uint32_t index;
  };

  static IdIndex of(const LongList<Atom>& atoms);

  /// In ascending order.
  void add(AtomId id);

  std::optional<std::size_t> find(AtomId id) const;

  std::vector<Run> runs;
  std::uint32_t count = 0;
};

/// 0 if there are none.
AtomId last_id(const LongList<Atom>& atoms);

/// As find_atom, for a few ids of a list that may be stowed.
std::optional<std::size_t> look_up(const LongList<Atom>& atoms, AtomId id);

}  // namespace lockstep
