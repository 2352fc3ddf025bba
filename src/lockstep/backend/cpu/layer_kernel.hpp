#pragma once

// The loops over a part's listed pairs for any style. Each stretch is measured once and scattered once, with a turn for
// every layer between.

#include "lockstep/backend/cpu/pair_streams.hpp"
#include "lockstep/backend/cpu/pair_stretch.hpp"

namespace lockstep::cpu {
namespace {

/// The atoms of a stretch of the list that begins with the group `first` of each stream.
template <class Real>
struct ListedEnds {
  Streams<Real> streams;
  std::size_t first;

  LOCKSTEP_INLINE std::uint32_t owner(std::size_t at, int lane) const { return streams.owner(first + at, lane / 4); }
  LOCKSTEP_INLINE std::uint32_t partner(std::size_t at, int lane) const {
    return streams.partner(first + at, lane / 4, lane % 4);
  }
};

template <class Real>
__attribute__((noinline)) void measure_stretch(const Arrays<Real>& arrays, const ListedEnds<Real> ends,
                                               PairStretch<Real>& stretch) {
  const PairMeasurer<Real, false> measurer(arrays);
  for (std::size_t at = 0, count = stretch.count; at < count; ++at) {
    Batch<Register<Real>> batch;
    stretch.column[at] = measurer.measure(ends.streams, ends.first + at, batch);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) stretch.separation[at][axis] = batch.separation[axis];
    stretch.distance_squared[at] = batch.distance_squared;
  }
}

/// Calls work(ends, stretch) for each stretch, once it is measured.
template <class Real, class Work>
LOCKSTEP_INLINE void for_each_listed_stretch(const Arrays<Real>& arrays, const Part<Real>& part, const Work& work) {
  constexpr std::size_t kMost = PairStretch<Real>::kMostBatches;
  PairStretch<Real> stretch;
  for (std::size_t block = 0; block < part.pairs.groups; block += Streams<Real>::kBlock) {
    const Streams<Real> streams(part.pairs, block);
    for (std::size_t first = 0; first < streams.length; first += kMost) {
      const ListedEnds<Real> ends{streams, first};
      stretch.count = streams.length - first < kMost ? streams.length - first : kMost;
      measure_stretch(arrays, ends, stretch);
      work(ends, stretch);
    }
  }
}

/// Calls take(streams, group, batch, layer) for each layer of each batch.
template <class Real, class Take>
LOCKSTEP_INLINE void for_each_pair_batch(const Arrays<Real>& arrays, const Part<Real>& part, const Take& take) {
  const PairLayers<Real>& layers = arrays.tables.layers;
  for_each_listed_stretch(arrays, part, [&](const ListedEnds<Real>& ends, PairStretch<Real>& stretch) LOCKSTEP_LAMBDA {
    for (const PairLayer* layer = layers.layer; layer != layers.layer + layers.count; ++layer) {
      gather_traits(layers, *layer, ends, stretch);
      evaluate_stretch(arrays.tables, *layer, true, stretch);
      for (std::size_t at = 0; at < stretch.count; ++at) take(ends.streams, ends.first + at, stretch.batch(at), *layer);
    }
  });
}

/// The components of a batch's forces in quanta, and their guard.
template <class Real, class Bits>
LOCKSTEP_INLINE void round_forces(const PairStretch<Real>& stretch, std::size_t at, Bits (&terms)[4]) {
  using V = Register<Real>;
  const V half = math::splat<V>(kGuardPerForce<Real> / 2);
  const V force = stretch.force_over_distance[at];
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) terms[axis] = math::to_integer(force * stretch.separation[at][axis]);
  terms[3] = guard_of(math::abs(force), math::fma(stretch.distance_squared[at], half, half));
}

template <class Real>
__attribute__((noinline)) void add_listed_layers(const Arrays<Real>& arrays, const Part<Real>& part) {
  using Bits = BitsOf<Register<Real>>;
  using Signed = SignedOf<Register<Real>>;
  const PairLayers<Real>& layers = arrays.tables.layers;
  const int last = layers.count - 1;
  Quad<Real>* const sums = part.sums;
  Bits earlier[PairStretch<Real>::kMostBatches][4];
  const auto add_earlier = [&](std::size_t at, Bits(&terms)[4]) LOCKSTEP_LAMBDA {
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) terms[k] += earlier[at][k];
    // A pair's guard must not count for more than one whole range.
    const auto least = math::splat<Signed>(-kGuardRange);
    const auto guard = math::bit_cast<Signed>(terms[3]);
    terms[3] = math::bit_cast<Bits>(guard < least ? least : guard);
  };
  for_each_listed_stretch(arrays, part, [&](const ListedEnds<Real> ends, PairStretch<Real>& stretch) LOCKSTEP_LAMBDA {
    const std::size_t count = stretch.count;
    for (int layer = 0; layer <= last; ++layer) {
      gather_traits(layers, layers.layer[layer], ends, stretch);
      evaluate_stretch(arrays.tables, layers.layer[layer], false, stretch);
      for (std::size_t at = 0; at < count && layer < last; ++at) {
        Bits terms[4];
        round_forces(stretch, at, terms);
        if (layer > 0) add_earlier(at, terms);
        LOCKSTEP_UNROLL
        for (int k = 0; k < 4; ++k) earlier[at][k] = terms[k];
      }
    }
    for (std::size_t at = 0; at < count; ++at) {
      Bits terms[4];
      round_forces(stretch, at, terms);
      if (last > 0) add_earlier(at, terms);
      transpose(terms);
      scatter_group(sums, ends.streams, ends.first + at, terms, part.is_border);
    }
  });
}

}  // namespace
}  // namespace lockstep::cpu
