#pragma once

// Adds every atom's energies, virial and kinetic tensor to its block's sums.

#include "lockstep/backend/cuda/layer_pairs.cuh"
#include "lockstep/backend/cuda/link_interactions.cuh"
#include "lockstep/backend/cuda/warming.cuh"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep::gpu {
namespace {

/// Adds an atom's terms of these channels to the block's first sums.
template <class Real>
__device__ __noinline__ void tally_widely(const Launch<Real>& launch, std::uint32_t slot, int first, int end) {
  const WideView<Real> view(Current<Real>{launch});
#pragma unroll 1
  for (int channel = first; channel < end; ++channel) {
    reduce::Accumulator sum{};
    wide_tally(present(launch).tables, view, slot, channel, 1, &sum);
    reduce::thread_merge(block_sums[channel - first], sum);
  }
}

template <class Real>
__device__ __noinline__ void tally_deferred(const Launch<Real>& launch, int first, int end) {
  for_each_deferred(launch.lists, launch.count, [&](std::uint32_t slot, bool is_deferred) {
    if (is_deferred) tally_widely(launch, slot, first, end);
  });
}

template <class Real>
__device__ __forceinline__ void tally_motion(const Current<Real>& current, std::uint32_t slot, BitsOf<Real> type,
                                             bool owns) {
  const Vec3<double> velocity = owns ? current.velocities().load(slot) : Vec3<double>{};
  for_each_product(scaled(current.mass(type).mass, velocity), velocity,
                   [](int component, double term) { add_to_block_sum(kKinetic + component, term); });
}

/// The part of an atom that goes the wide path is left out.
__device__ __forceinline__ void add_part(int channel, int first, int end, double part, bool is_wide) {
  if (channel >= first && channel < end && __any_sync(kAllLanes, part != 0))
    add_to_block_sum(channel - first, is_wide ? 0 : part);
}

/// With `first` kVirial instead of 0, it takes the plan's components of the virial alone, into the block's first sums.
template <class Layout, class Real>
__device__ __forceinline__ void tally_atoms(const Launch<Real>& launch, int first) {
  const Current<Real> current(launch);
  const int end = first == 0 ? kInteractionChannels : kVirial + launch.motion.virial_components;
  for_each_tile<Layout>(launch.lists, [&](const Seat& seat, std::uint32_t /*turn*/) {
    const RowStart<Real> start(launch, seat);
    if constexpr (!Layout::kIsResident) warm(launch, *seat.first_entry(launch.lists.stretches, 1));
    LayerTally<Real> layers;
    bool is_too_long = start.shape.is_unlisted != 0;
    if constexpr (kKnowsLayers) {
      if (has_layers(launch)) layers = tally_layers<Layout, Real>(seat);
      is_too_long |= has_layers(launch) && 8 * start.shape.length > kMostFastTerms / launch.tables.layers.count;
    }
    FastTally<Real>& tally = layers.tally;
    const auto take = [&](const Term<Real>& term) {
      tally.add(term.separation, term.distance_squared, term.interaction);
    };
    if constexpr (kKnowsLeanPairs) for_each_pair<Layout::kIsResident ? 64 : 32, Layout>(launch, seat, start, take);
    for_each_weighted_pair(launch, seat, [&](const Pull<Real>& pull) { tally.add(pull); });
    const EnergySum<Real> pair_energy = tally.take_energy();
    const LinkEnergies<Real> links(launch, seat, start, tally);

    const unsigned own_lanes = (kAllLanes >> (kWarp - seat.lanes())) << (lane() - seat.share);
    const bool is_wide = (__ballot_sync(kAllLanes, is_too_long || !tally.holds()) & own_lanes) != 0;
    const auto add = [&](int channel, double part) { add_part(channel, first, end, part, is_wide); };
    pair_energy.for_each_part([&](double part) { add(kPairEnergy, part); });
    if (has_layers(launch)) layers.coulomb_energy.for_each_part([&](double part) { add(kCoulombEnergy, part); });
    links.for_each_part(add);
    tally.for_each_part(kBondEnergy, add);

    const bool owns = seat.share == 0 && seat.slot < launch.count;
    if (owns && is_wide) defer(launch.lists, seat.slot);
    if (first == 0) tally_motion(current, seat.slot, start.point.type, owns);
  });
  __syncthreads();
  if (block().deferred != 0) tally_deferred(launch, first, end);
}

}  // namespace
}  // namespace lockstep::gpu
