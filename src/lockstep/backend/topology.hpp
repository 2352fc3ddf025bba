#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/backend/problem.hpp"

namespace lockstep {

/// Lists each bond under both its atoms, with its type from 0 in `types`. Throws Error for a bond that cannot be.
PartnerLists list_bonds(const System& system, std::vector<std::uint32_t>& types);

/// The pairs that are one, two or three bonds apart by their shortest way, and whose weight for that is not 1.
struct SpecialPairs {
  PartnerLists lists;
  std::vector<std::uint8_t> level;  ///< beside lists.partner: the index of the weight
};

/// The most bonds between the atoms of such a pair. With `has_coulomb`, a pair is special if either weight is not 1.
int special_depth(const LinkFields& field, bool has_coulomb);

/// Those of the first `listed` atoms.
SpecialPairs list_special_pairs(const System& system, std::size_t listed, const PartnerLists& bonded, bool has_coulomb);

/// Empty unless groups or molecules are excluded.
std::vector<Shunning> list_shunning(const System& system);

/// Throws Error for an angle that cannot be.
PullLists list_arms(const System& system);

/// Likewise, for dihedrals and impropers.
TorsionLists list_torsions(const System& system);

/// The special pairs that still interact.
PullLists list_weighted_pairs(const System& system, const SpecialPairs& special, const std::vector<Shunning>& shunning,
                              bool has_coulomb);

}  // namespace lockstep
