#pragma once

#include "lockstep/backend/sampler.hpp"
#include "lockstep/backend/wide_links.hpp"

namespace lockstep {

/// Calls sums.add(sharers, terms) for all the terms of each link that the atom is in.
template <class Real, class View, class Sums>
LOCKSTEP_INLINE void add_link_shares(const ForceTables<Real>& tables, const View& atoms, const ShareRequest& request,
                                     std::uint32_t slot, Sums& sums) {
  if (request.bond)
    wide::for_each_bond(tables, atoms, slot, [&](const WideTerms& terms) LOCKSTEP_LAMBDA { sums.add(2, terms); });
  const std::uint32_t index = atoms.index(slot);
  for (std::uint32_t at = tables.arms.first(index); at < tables.arms.end(index) && request.angle; ++at) {
    const ListedPull listed = tables.arms.pull[at];
    const Vec3<double> partner = atoms.position(atoms.slot_of(listed.partner));
    const std::uint32_t third = atoms.slot_of(listed.third);
    // The end of an angle has an entry for its own arm only, and shares in the other too.
    for (int arm = 0; arm < (listed.kind == ListedPull::kAtEnd ? 2 : 1); ++arm) {
      sums.add(3, wide::pull_terms(tables, listed, atoms.position(arm == 0 ? slot : third), partner,
                                   atoms.position(arm == 0 ? third : slot)));
    }
  }
  for (std::uint32_t at = tables.torsions.first(index); at < tables.torsions.end(index); ++at) {
    const ListedTorsion listed = tables.torsions.torsion[at];
    if (!(listed.improper() != 0 ? request.improper : request.dihedral)) continue;
    const TorsionAtoms four = wide::torsion_atoms(atoms, index, listed);
    // All four atoms share in all three pulls: the outer ones of places 0 and 2, and the middle one.
    for (int place = 0; place < 3; ++place) sums.add(4, wide::torsion_terms(tables, listed, four, place, place == 1));
  }
}

}  // namespace lockstep
