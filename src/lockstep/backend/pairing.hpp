#pragma once

// Which bonds may form or break. Each atom chooses one partner, and a pair counts if the choice is mutual. The host and
// a GPU share this rule, and no order of visits can change what it gives.

#include <cstdint>
#include <vector>

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/backend/pair_grid.hpp"

namespace lockstep {

struct Problem;

/// Of two atoms, the lower first.
struct IndexPair {
  std::uint32_t first;
  std::uint32_t second;
};

/// The offer of least rank, and of equal ones that of the lowest index.
struct PartnerChoice {
  static constexpr std::uint32_t kNobody = ~0U;

  double rank = 0;
  std::uint32_t partner = kNobody;

  LOCKSTEP_INLINE void consider(double offered_rank, std::uint32_t other) {
    if (partner != kNobody && (offered_rank > rank || (offered_rank == rank && other > partner))) return;
    rank = offered_rank;
    partner = other;
  }
};

/// The part of ForceTables that says which atoms are tied to which.
struct Ties {
  Partners bonded;
  const std::uint32_t* bond_type;
  Partners excluded;
  const Shunning* shunning;

  static Ties of(const Problem& problem);

  LOCKSTEP_INLINE static bool lists(const Partners& partners, std::uint32_t index, std::uint32_t other) {
    for (std::uint32_t at = partners.first(index); at < partners.end(index); ++at) {
      if (partners.partner[at] == other) return true;
    }
    return false;
  }

  LOCKSTEP_INLINE std::uint32_t count_bonds(std::uint32_t index, std::uint32_t type) const {
    std::uint32_t count = 0;
    for (std::uint32_t at = bonded.first(index); at < bonded.end(index); ++at) count += bond_type[at] == type ? 1 : 0;
    return count;
  }

  LOCKSTEP_INLINE bool share_a_partner(std::uint32_t index, std::uint32_t other) const {
    for (std::uint32_t at = bonded.first(index); at < bonded.end(index); ++at) {
      if (lists(bonded, other, bonded.partner[at])) return true;
    }
    return false;
  }
};

/// Types count from 0. Only the members of the group may be given to its functions.
struct PairingRule {
  PairGrid grid;  ///< bonds form within its cutoff, or break beyond it
  GroupMask group;
  std::uint32_t bond_type;
  bool breaks;

  // Only for bonds that form.
  std::int32_t types[2];
  std::uint32_t most_bonds[2];  ///< of that bond type, for an atom of each type; 0 for any number
  bool is_barred[2];            ///< for special pairs that are two, and three, bonds apart
  const double* molecules;      ///< by index, in the memory of the device; null if they do not matter
  bool joins_molecules;         ///< else both atoms must be of one

  /// A grid in which each atom has few cells to look at.
  static PairGrid grid_for(const Box& box, std::size_t atoms, double distance);

  LOCKSTEP_INLINE double distance_squared(const Member& a, const Member& b) const {
    return a.index < b.index ? grid.nearest_distance_squared(a.position, b.position)
                             : grid.nearest_distance_squared(b.position, a.position);
  }

  LOCKSTEP_INLINE bool is_free(const Ties& ties, const Member& atom) const {
    if (atom.type != types[0] && atom.type != types[1]) return false;
    const std::uint32_t most = atom.type == types[0] ? most_bonds[0] : most_bonds[1];
    return most == 0 || ties.count_bonds(atom.index, bond_type) < most;
  }

  /// For two atoms that are free.
  LOCKSTEP_INLINE bool may_join(const Ties& ties, const Member& a, const Member& b, double distance_squared) const {
    if (distance_squared >= grid.cutoff_squared || a.index == b.index) return false;
    if (a.type == b.type && types[0] != types[1]) return false;
    if (molecules != nullptr && (molecules[a.index] != molecules[b.index]) != joins_molecules) return false;
    if (ties.shunning != nullptr && ties.shunning[a.index].shuns(ties.shunning[b.index])) return false;
    if (Ties::lists(ties.bonded, a.index, b.index)) return false;
    if (!Ties::lists(ties.excluded, a.index, b.index)) return true;
    return !(ties.share_a_partner(a.index, b.index) ? is_barred[0] : is_barred[1]);
  }

  /// The partner of the atom's longest bond that may break. `member_at(index)` is null outside the group.
  template <class MemberAt>
  LOCKSTEP_INLINE std::uint32_t most_stretched(const Ties& ties, const Member& atom, MemberAt member_at) const {
    PartnerChoice choice;
    for (std::uint32_t at = ties.bonded.first(atom.index); at < ties.bonded.end(atom.index); ++at) {
      const Member* const other = ties.bond_type[at] == bond_type ? member_at(ties.bonded.partner[at]) : nullptr;
      if (other == nullptr) continue;
      const double length_squared = distance_squared(atom, *other);
      if (length_squared > grid.cutoff_squared) choice.consider(-length_squared, other->index);
    }
    return choice.partner;
  }
};

/// The mutual choices among atoms on the host.
std::vector<IndexPair> choose_pairs(const PairingRule& rule, const Ties& ties, const Atoms& atoms);

}  // namespace lockstep
