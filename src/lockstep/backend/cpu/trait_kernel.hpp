#pragma once

// The loops that note the atoms' traits. Before the forces, the first word of each of a part's sums holds a density.

#include "lockstep/backend/cpu/layer_kernel.hpp"
#include "lockstep/backend/pairs/traits.hpp"

namespace lockstep::cpu {
namespace {

template <class Real>
void note_motions(const Arrays<Real>& arrays, const Part<Real>& part, const PairRun& shared) {
  using Reals = LanesOf<Real, Doubles>;
  const PairRun run = shared;
  auto* const motions = reinterpret_cast<Quad<Real>*>(arrays.tables.layers.motions);
  for (std::uint32_t slot = part.first; slot < part.end; slot += kLanes<Doubles>) {
    const Vec3<Doubles> felt =
        run.felt(load_axes<Doubles>(arrays.position, slot), load_axes<Doubles>(arrays.velocity, slot));
    Reals components[4] = {math::convert<Reals>(felt[0]), math::convert<Reals>(felt[1]), math::convert<Reals>(felt[2]),
                           math::bit_cast<Reals>(load_widened<Reals>(arrays.id + slot))};
    store_components(motions + slot, components);
  }
}

template <class Real>
LOCKSTEP_INLINE void add_density(Quad<Real>* sum, std::uint64_t density) {
  store(sum, load<std::uint64_t>(sum) + density);
}

/// As density_quanta does.
template <class V>
LOCKSTEP_INLINE void store_quanta(std::uint64_t* to, V densities) {
  if constexpr (sizeof(ElementOf<V>) == sizeof(double)) {
    store(to, math::to_integer(densities));
  } else {
    constexpr double kMagic = math::kRoundingMagic<double>;
    using Wide = LanesOf<double, V>;
    const Wide marked = math::convert<Wide>(densities) + kMagic;
    store(to, math::bit_cast<BitsOf<Wide>>(marked) - math::bit_cast<std::uint64_t>(kMagic));
  }
}

template <class Real>
void add_densities(const Arrays<Real>& arrays, const Part<Real>& part) {
  using V = Register<Real>;
  const PairLayer metal = arrays.tables.layers.metal;
  const bool is_mutual = metal.detail != 0;
  const LanePieces<Real> pieces{arrays.tables.layers.pieces};
  Quad<Real>* const sums = part.sums;
  std::uint64_t here[PairStretch<Real>::kMostBatches][kLanes<V>];
  std::uint64_t unlike[PairStretch<Real>::kMostBatches][kLanes<V>];
  const auto* const there = is_mutual ? here : unlike;
  const auto evaluate = [&](std::size_t at, const auto& potential, auto within, V distance_squared) LOCKSTEP_LAMBDA {
    const Eam::Potential<V>& eam = potential.inner;
    const V own = eam.density(distance_squared, eam.first_here, pieces);
    store_quanta(here[at], within ? own : V{});
    if (is_mutual) return;
    const V other = eam.density(distance_squared, eam.first_there, pieces);
    store_quanta(unlike[at], within ? other : V{});
  };
  for_each_listed_stretch(arrays, part, [&](const ListedEnds<Real> ends, PairStretch<Real>& stretch) LOCKSTEP_LAMBDA {
    for_each_potential<Eam>(arrays.tables.pairs, metal, stretch, evaluate);
    for (std::size_t at = 0, count = stretch.count; at < count; ++at) {
      LOCKSTEP_UNROLL
      for (int lane = 0; lane < kLanes<V>; ++lane) {
        add_density(at_offset(sums, ends.partner(at, lane)), there[at][lane]);
        if (lane % 4 != 0) continue;
        const std::uint64_t* const four = here[at] + lane;
        add_density(at_offset(sums, ends.owner(at, lane)), (four[0] + four[1]) + (four[2] + four[3]));
      }
    }
  });
}

template <class Real>
void note_densities(const Arrays<Real>& arrays, const Part<Real>* parts, int part_count, int part) {
  const PairLayers<Real> layers = arrays.tables.layers;
  const Part<Real>& own = parts[part];
  for (std::uint32_t page = own.first; page < own.end; page += kPage) {
    std::uint64_t densities[kPage] = {};
    for (const Part<Real>* other = parts; other != parts + part_count; ++other) {
      if (other != &own && other->touches[page / kPage] == 0) continue;
      Quad<Real>* const sums = other->sums + page;
      for (std::uint32_t at = 0; at < kPage; ++at) densities[at] += load<std::uint64_t>(sums + at);
      __builtin_memset(sums, 0, kPage * sizeof *sums);
    }
    for (std::uint32_t slot = page; slot < page + kPage && slot < arrays.count; ++slot) {
      note_density(layers, slot, static_cast<int>(arrays.type[slot]),
                   arrays.is_wide_only ? wide_density_at(arrays, slot) : densities[slot - page]);
    }
  }
}

}  // namespace
}  // namespace lockstep::cpu
