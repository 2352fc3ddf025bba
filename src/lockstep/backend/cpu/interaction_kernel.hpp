#pragma once

// The loops over a part's pairs under a lean style, for forces and for energies.

#include "lockstep/backend/cpu/layer_kernels.hpp"
#include "lockstep/backend/cpu/link_kernels.hpp"
#include "lockstep/backend/cpu/pair_streams.hpp"

namespace lockstep::cpu {
namespace {

template <class Real, class Style, bool OneType>
class PairEvaluator : public PairMeasurer<Real, OneType> {
  using V = Register<Real>;
  using Bits = BitsOf<V>;

 public:
  LOCKSTEP_INLINE explicit PairEvaluator(const Arrays<Real>& arrays)
      : PairMeasurer<Real, OneType>(arrays),
        table_(arrays.tables.pairs),
        first_potential_(load_truncated<Style, V>(table_.template column<V>(0))) {}

  LOCKSTEP_INLINE void evaluate(Bits column, Batch<V>& batch) const {
    auto potential = first_potential_;
    Bits padding = column;
    if constexpr (!OneType) {
      padding &= kSpareMark<Real>;
      potential = load_truncated<Style, V>([&](int field)
                                               LOCKSTEP_LAMBDA { return look_up<V>(table_, field, column ^ padding); });
    }
    const auto within =
        batch.distance_squared < math::bit_cast<V>(math::bit_cast<Bits>(potential.cutoff_squared) | padding);
    const Interaction<V> interaction = potential(batch.distance_squared);
    batch.interaction = {within ? interaction.force_over_distance : V{}, within ? interaction.energy : V{}};
  }

 private:
  const FieldTable<Real> table_;
  const typename Truncated<Style>::template Potential<V> first_potential_;
};

/// Gathering, arithmetic and scattering take turns over short stretches of the list. In one loop they would form a
/// chain of dependent instructions longer than the processor can look ahead.
template <class Real, class Style, bool OneType>
__attribute__((noinline)) void add_pair_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  using V = Register<Real>;
  using Bits = BitsOf<V>;
  const PairList list = part.pairs;
  Streams<Real> streams(list, 0);
  const PairEvaluator<Real, Style, OneType> evaluator(arrays);
  Quad<Real>* const sums = part.sums;

  const auto measure = [&](std::size_t group, Staged<V>& staged) LOCKSTEP_LAMBDA {
    Batch<V> batch;
    staged.tag = evaluator.measure(streams, group, batch);
    for (int axis = 0; axis < 3; ++axis) staged.separation[axis] = batch.separation[axis];
    staged.scalar = batch.distance_squared;
  };
  const auto evaluate = [&](Staged<V>& staged) LOCKSTEP_LAMBDA {
    Batch<V> batch;
    batch.distance_squared = staged.scalar;
    evaluator.evaluate(staged.tag, batch);
    staged.keep_force(batch);
  };
  const auto scatter = [&](std::size_t group, const Staged<V>& staged) LOCKSTEP_LAMBDA {
    Bits terms[4];
    staged.force_terms(terms);
    scatter_group(sums, streams, group, terms);
  };

  constexpr std::size_t kStretch = 32;
  Staged<V> staged[kStretch];
  for (std::size_t block = 0; block < list.groups; block += streams.kBlock) {
    streams = {list, block};
    for (std::size_t first = 0; first < streams.length; first += kStretch) {
      const std::size_t count = streams.length - first < kStretch ? streams.length - first : kStretch;
      for (std::size_t at = 0; at < count; ++at) measure(first + at, staged[at]);
      for (std::size_t at = 0; at < count; ++at) evaluate(staged[at]);
      for (std::size_t at = 0; at < count; ++at) scatter(first + at, staged[at]);
    }
  }
}

template <class Real>
bool add_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  LeanPairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    if (arrays.tables.atom_types == 1) {
      add_pair_forces<Real, Style, true>(arrays, part);
    } else {
      add_pair_forces<Real, Style, false>(arrays, part);
    }
  });
  LOCKSTEP_LAYER_KERNELS.of<Real>().add_forces(arrays, part);
  return LOCKSTEP_LINK_KERNELS.of<Real>().add_forces(arrays, part);
}

template <class Real>
bool tally_interactions(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  BatchTally<V> pairs(sums, kPairEnergy);
  LeanPairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    const PairEvaluator<Real, typename decltype(tag)::Type, false> evaluator(arrays);
    for (std::size_t block = 0; block < part.pairs.groups; block += Streams<Real>::kBlock) {
      const Streams<Real> streams(part.pairs, block);
      for (std::size_t at = 0; at < streams.length; ++at) {
        Batch<V> batch;
        evaluator.evaluate(evaluator.measure(streams, at, batch), batch);
        pairs.add(batch.separation, batch.distance_squared, batch.interaction);
      }
    }
  });
  return pairs.flush() && LOCKSTEP_LAYER_KERNELS.of<Real>().tally(arrays, part, sums) &&
         LOCKSTEP_LINK_KERNELS.of<Real>().tally(arrays, part, sums);
}

}  // namespace
}  // namespace lockstep::cpu
