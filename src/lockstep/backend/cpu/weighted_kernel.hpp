#pragma once

// The loop over a part's weighted special pairs.

#include "lockstep/backend/cpu/pair_stretch.hpp"
#include "lockstep/backend/cpu/pull_kernel.hpp"

namespace lockstep::cpu {
namespace {

/// Like ListedEnds.
template <class Real>
struct WeightedEnds {
  const std::uint32_t* owners;
  const std::uint32_t* partners;

  LOCKSTEP_INLINE std::uint32_t owner(std::size_t at, int lane) const {
    return owners[at * kLanes<Register<Real>> + lane] * kOffsetPerSlot<Real>;
  }
  LOCKSTEP_INLINE std::uint32_t partner(std::size_t at, int lane) const {
    return partners[at * kLanes<Register<Real>> + lane] * kOffsetPerSlot<Real>;
  }
};

template <class Real>
__attribute__((noinline)) void measure_weighted(const Arrays<Real>& arrays, const PullList& list, std::size_t first,
                                                std::size_t count, PairStretch<Real>& stretch) {
  using V = Register<Real>;
  static_assert(Separations<Real>::kStretch <= PairStretch<Real>::kMostBatches * kLanes<V>);
  const Space<Real> space = arrays.tables.space;
  const Separations<Real> separations(space, arrays.position, list.owner + first, list.partner + first, count);
  stretch.count = (count + kLanes<V> - 1) / kLanes<V>;
  for (std::size_t at = 0; at < stretch.count; ++at) {
    stretch.separation[at] = separations.batch(at * kLanes<V>);
    stretch.distance_squared[at] = math::norm_squared(stretch.separation[at]);
    stretch.column[at] = load_widened<V>(list.column + first + at * kLanes<V>);
  }
}

/// Calls take(pull, first slots, second slots, layer) for each layer of each batch.
template <class Real, class Take>
LOCKSTEP_INLINE void for_each_weighted_pair(const Arrays<Real>& arrays, const PullList list, const Take& take) {
  using V = Register<Real>;
  const ForceTables<Real>& tables = arrays.tables;
  PairStretch<Real> stretch;
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    measure_weighted(arrays, list, first, count, stretch);
    for (const PairLayer* layer = tables.layers.layer; layer != tables.layers.layer + tables.layers.count; ++layer) {
      const Vec3<Real> weights = layer->is_coulomb() ? tables.coulomb_weights : tables.special_weights;
      const auto weight_at = [&](std::size_t at) LOCKSTEP_LAMBDA {
        const auto level = load_widened<V>(list.kind + first + at * kLanes<V>) - std::uint32_t{ListedPull::kWeighted};
        const V further = level == 1 ? math::splat<V>(weights[1]) : math::splat<V>(weights[2]);
        return level == 0 ? math::splat<V>(weights[0]) : further;
      };
      gather_traits(tables.layers, *layer, WeightedEnds<Real>{list.owner + first, list.partner + first}, stretch);
      for (std::size_t at = 0; at < stretch.count && layer->form == PairForm::dpd; ++at)
        stretch.second[at] = noise_before_weight(stretch.second[at], weight_at(at));
      evaluate_stretch(tables, *layer, true, stretch);
      for (std::size_t at = 0; at < stretch.count; ++at) {
        const V weight = weight_at(at);
        const V force = weight != V{} ? weight * stretch.force_over_distance[at] : V{};
        const Pull<V> pull{stretch.separation[at], scaled(force, stretch.separation[at]),
                           weight != V{} ? weight * stretch.energy[at] : V{}};
        const std::size_t pair = at * kLanes<V>;
        take(first_lanes(pull, count - pair), list.owner + first + pair, list.partner + first + pair, *layer);
      }
    }
  });
}

}  // namespace
}  // namespace lockstep::cpu
