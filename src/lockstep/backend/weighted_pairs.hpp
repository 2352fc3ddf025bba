#pragma once

// The arithmetic of a pair under a special weight, which every back end shares. `fetch(field)` reads its column.

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

template <class T, class Fetch>
LOCKSTEP_INLINE Pull<T> weighted_pull(int style, const Fetch& fetch, T weight, const Vec3<T>& separation) {
  const T distance_squared = math::norm_squared(separation);
  Interaction<T> whole{};
  PairStyles::visit(style, [&](auto tag) LOCKSTEP_LAMBDA {
    whole = load_truncated<typename decltype(tag)::Type, T>(fetch)(distance_squared);
  });
  const auto within = distance_squared < fetch(0);
  return {separation, scaled(within ? weight * whole.force_over_distance : T{}, separation),
          within ? weight * whole.energy : T{}};
}

/// The pull on the atom at `here`, evaluated in T.
template <class T, class Real>
LOCKSTEP_INLINE Pull<T> evaluate_weighted(const ForceTables<Real>& tables, const ListedPull& listed,
                                          const Vec3<double>& here, const Vec3<double>& partner) {
  const Vec3<T> separation = converted<T>(tables.space.bond_separation(here, partner));
  const T weight = tables.special_weights[static_cast<int>(listed.kind - ListedPull::kWeighted)];
  return weighted_pull(tables.pairs.style, tables.pairs.template column<T>(static_cast<int>(listed.column)), weight,
                       separation);
}

}  // namespace lockstep
