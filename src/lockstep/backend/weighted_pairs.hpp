#pragma once

// One layer of a pair under a special weight, without vectors.

#include "lockstep/backend/pairs/one_pair.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

/// The pull on the atom in `slot`, evaluated in T.
template <bool IsLean, class T, class Real>
LOCKSTEP_INLINE Pull<T> evaluate_weighted(const ForceTables<Real>& tables, const PairLayer& layer,
                                          const ListedPull& listed, std::uint32_t slot, std::uint32_t other,
                                          const Vec3<Real>& separation) {
  const auto level = static_cast<int>(listed.kind - ListedPull::kWeighted);
  const auto column = static_cast<int>(listed.column);
  const Real weight = layer.is_coulomb() ? tables.coulomb_weights[level] : tables.special_weights[level];
  const Vec3<T> d = converted<T>(separation);
  const T distance_squared = math::norm_squared(d);
  if (weight == 0 || !(distance_squared < tables.pairs.row(layer.first_row)[column])) return {d, {}, 0};
  PairTraits<Real> traits{};
  if constexpr (!IsLean) {
    traits = traits_between(tables.layers, layer, slot, other, separation);
    if (layer.form == PairForm::dpd) traits.noise = noise_before_weight(traits.noise, weight);
  }
  const Interaction<T> whole = interaction_of<IsLean>(tables, layer, column, distance_squared, traits);
  return {d, scaled(weight * whole.force_over_distance, d), weight * whole.energy};
}

}  // namespace lockstep
