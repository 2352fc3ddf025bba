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

/// The diagonal of the virial of the pairs whose forces are being added.
template <class Real>
class VirialBeside {
  using V = Register<Real>;

 public:
  LOCKSTEP_INLINE void add(const Staged<V>* staged, std::size_t count) {
    DiagonalVirial<V> virial = virial_;
    V largest = largest_;
    for (const Staged<V>* one = staged; one != staged + count; ++one) {
      virial.add(one->separation, one->scalar);
      const V size = math::abs(one->scalar) * math::norm_squared(one->separation);
      largest = size > largest ? size : largest;
    }
    virial_ = virial;
    largest_ = largest;
  }

  /// After each block of the list.
  __attribute__((noinline)) void flush(reduce::Accumulator* sums) {
    for (int axis = 0; axis < 3; ++axis) {
      double parts[4 * kLanes<V>];
      std::size_t count = 0;
      virial_.along[axis].for_each_part([&](double part) LOCKSTEP_LAMBDA { parts[count++] = part; });
      accumulate(sums[kVirial + axis], parts, count);
    }
    virial_ = {};
  }

  LOCKSTEP_INLINE bool holds() const { return !math::any(largest_ >= kLimit); }

 private:
  static constexpr Real kLimit = EnergySum<V>::kTotalLimit / Streams<Real>::kBlock;
  static_assert(kLimit < EnergySum<V>::kTermLimit);

  DiagonalVirial<V> virial_;
  V largest_{};
};

/// Gathering, arithmetic and scattering take turns over short stretches of the list. In one loop they would form a
/// chain of dependent instructions longer than the processor can look ahead. Returns whether the virial holds.
template <class Real, class Style, bool OneType>
__attribute__((noinline)) bool add_pair_forces(const Arrays<Real>& arrays, const Part<Real>& part,
                                               reduce::Accumulator* tallies) {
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
  const auto scatter = [&](std::size_t first, const Staged<V>* staged, std::size_t count, bool are_ghosts)
                           LOCKSTEP_LAMBDA {
                             for (std::size_t at = 0; at < count; ++at) {
                               Bits terms[4];
                               staged[at].force_terms(terms);
                               scatter_group(sums, streams, first + at, terms, are_ghosts);
                             }
                           };

  constexpr std::size_t kStretch = 32;
  Staged<V> staged[kStretch];
  VirialBeside<Real> virial;
  for (std::size_t block = 0; block < list.groups; block += streams.kBlock) {
    streams = {list, block};
    for (std::size_t first = 0; first < streams.length; first += kStretch) {
      const std::size_t count = streams.length - first < kStretch ? streams.length - first : kStretch;
      for (std::size_t at = 0; at < count; ++at) measure(first + at, staged[at]);
      for (std::size_t at = 0; at < count; ++at) evaluate(staged[at]);
      // A loop of its own for each case.
      part.is_border ? scatter(first, staged, count, true) : scatter(first, staged, count, false);
      if (tallies != nullptr) virial.add(staged, count);
    }
    if (tallies != nullptr) virial.flush(tallies);
  }
  return virial.holds();
}

template <class Real>
ForceReport add_forces(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* tallies) {
  bool holds = true;
  LeanPairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    holds = arrays.tables.atom_types == 1 ? add_pair_forces<Real, Style, true>(arrays, part, tallies)
                                          : add_pair_forces<Real, Style, false>(arrays, part, tallies);
  });
  LOCKSTEP_LAYER_KERNELS.of<Real>().add_forces(arrays, part);
  const bool is_strained = LOCKSTEP_LINK_KERNELS.of<Real>().add_forces(arrays, part);
  return {is_strained, tallies != nullptr && holds && LOCKSTEP_LAYER_KERNELS.of<Real>().tally(arrays, part, tallies) &&
                           LOCKSTEP_LINK_KERNELS.of<Real>().tally(arrays, part, tallies)};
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
