#pragma once

// Each atom's share of the listed pairs, with the bits that ShareSums gives.

#include "lockstep/backend/cpu/layer_kernel.hpp"

namespace lockstep::cpu {
namespace {

/// Four of a row's numbers. Each is a whole number of energy quanta, so their sums are exact within ShareRow::kLimit.
using HalfRow = Vector<double, 4>;

LOCKSTEP_INLINE void add_to_half(ShareRow* rows, std::uint32_t offset, int half, const HalfRow& terms) {
  constexpr std::size_t kBytesPerOffset = sizeof(ShareRow) / kOffsetPerSlot<float>;
  char* const place = reinterpret_cast<char*>(rows) + offset * kBytesPerOffset + half * sizeof(HalfRow);
  store(place, load<HalfRow>(place) + terms);
}

/// Gives three sixths of each pair of a batch to both of its atoms.
LOCKSTEP_INLINE void share_batch(const Streams<float>& streams, std::size_t group, const Batch<Register<float>>& batch,
                                 ShareRow* rows) {
  using V = Register<float>;
  constexpr double kMagic = kEnergyQuantum * math::kRoundingMagic<double>;
  const Interaction<V>& pair = batch.interaction;
  V terms[2][4];
  terms[0][0] = pair.energy;
  for_each_product(scaled(pair.force_over_distance, batch.separation), batch.separation,
                   [&](int component, V term)
                       LOCKSTEP_LAMBDA { terms[(component + 1) / 4][(component + 1) % 4] = term; });
  terms[1][3] = math::fma(math::abs(pair.force_over_distance), batch.distance_squared, math::abs(pair.energy));
  LOCKSTEP_UNROLL
  for (int half = 0; half < 2; ++half) {
    transpose(terms[half]);
    HalfRow of_owner[kQuads<V>] = {};
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) {
      for_each_quad(terms[half][k], [&](int stream, auto quad) LOCKSTEP_LAMBDA {
        const HalfRow sixths = (HalfRow{quad[0], quad[1], quad[2], quad[3]} * 3 + kMagic) - kMagic;
        of_owner[stream] += sixths;
        add_to_half(rows, streams.partner(group, stream, k), half, sixths);
      });
    }
    LOCKSTEP_UNROLL
    for (int stream = 0; stream < kQuads<V>; ++stream)
      add_to_half(rows, streams.owner(group, stream), half, of_owner[stream]);
  }
}

inline void share_pairs(const Arrays<float>& arrays, const Part<float>& part, ShareRow* rows) {
  for_each_pair_batch(arrays, part,
                      [&](const Streams<float>& streams, std::size_t group, const Batch<Register<float>>& batch,
                          const PairLayer& /*layer*/) LOCKSTEP_LAMBDA { share_batch(streams, group, batch, rows); });
}

}  // namespace
}  // namespace lockstep::cpu
