#pragma once

// The loops over a part's weighted special pairs.

#include "lockstep/backend/cpu/pull_kernel.hpp"
#include "lockstep/backend/weighted_pairs.hpp"

namespace lockstep::cpu {
namespace {

/// Calls take(pull, first slots, second slots) for each batch.
template <class Real, class Take>
LOCKSTEP_INLINE void for_each_weighted_pair(const Arrays<Real>& arrays, const PullList list, const Take& take) {
  using V = Register<Real>;
  const Space<Real> space = arrays.tables.space;
  const FieldTable<Real> table = arrays.tables.pairs;
  const auto weight_of = [&](int level)
                             LOCKSTEP_LAMBDA { return math::splat<V>(arrays.tables.special_weights[level]); };
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    const Separations<Real> separations(space, arrays.position, list.owner + first, list.partner + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      const std::size_t pair = first + at;
      const BitsOf<V> level = load_widened<V>(list.kind + pair) - std::uint32_t{ListedPull::kWeighted};
      const V weight = level == 0 ? weight_of(0) : (level == 1 ? weight_of(1) : weight_of(2));
      const Pull<V> pull = weighted_pull(table.style, columns_of<V>(table, load_widened<V>(list.column + pair)), weight,
                                         separations.batch(at));
      take(first_lanes(pull, count - at), list.owner + pair, list.partner + pair);
    }
  });
}

template <class Real>
__attribute__((noinline)) void add_weighted_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  for_each_weighted_pair(arrays, part.weighted_pairs, scattering_to(part.sums));
}

/// Returns false if the wide path is needed.
template <class Real>
__attribute__((noinline)) bool tally_weighted(const Arrays<Real>& arrays, const Part<Real>& part,
                                              reduce::Accumulator* sums) {
  BatchTally<Register<Real>> pairs(sums, kPairEnergy);
  for_each_weighted_pair(arrays, part.weighted_pairs, adding_to(pairs));
  return pairs.flush();
}

}  // namespace
}  // namespace lockstep::cpu
