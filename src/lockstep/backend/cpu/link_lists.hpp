#pragma once

#include <cstddef>
#include <cstdint>

#include "lockstep/backend/link_tables.hpp"

namespace lockstep::cpu {

/// Each bond once. The arrays are padded to a multiple of kBondsAtOnce with valid slots.
struct BondList {
  const std::uint32_t* first;
  const std::uint32_t* second;
  const std::uint32_t* type;
  std::size_t count;
};

/// ListedPulls by slot, padded like a BondList. A pair is there once, and so is an angle, whose owner is its vertex.
struct PullList {
  const std::uint32_t* owner;
  const std::uint32_t* partner;
  const std::uint32_t* third;
  const std::uint32_t* column;
  const std::uint32_t* kind;
  std::size_t count;
};

/// Dihedrals or impropers by slot, each once, and padded likewise.
struct TorsionList {
  const std::uint32_t* atom[4];
  const std::uint32_t* column;
  std::size_t count;
};

inline constexpr std::size_t kBondsAtOnce = 16;

LOCKSTEP_INLINE std::size_t padded_bonds(std::size_t count) {
  return (count + kBondsAtOnce - 1) / kBondsAtOnce * kBondsAtOnce;
}

/// Those of one thread's share of the atoms.
struct LinkLists {
  BondList bonds[kMostSubStyles];   ///< of each of the PartTables, or else all in the first
  PullList angles[kMostSubStyles];  ///< likewise
  PullList weighted_pairs;
  TorsionList torsions[2];  ///< dihedrals and impropers
};

}  // namespace lockstep::cpu
