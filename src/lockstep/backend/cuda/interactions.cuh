#pragma once

// A thread's share of its atom's pairs under a lean style, and of its weighted pairs.

#include "lockstep/backend/cuda/pair_rows.cuh"
#include "lockstep/backend/weighted_pairs.hpp"

namespace lockstep::gpu {
namespace {

template <class Real>
struct Term {
  Vec3<Real> separation;
  Real distance_squared;
  Real distance_bound;  ///< at least the distance, unless there is no force
  Interaction<Real> interaction;
};

/// The part of a Space that a loop over pairs keeps in registers.
template <class Real>
struct PairSpace {
  __device__ __forceinline__ explicit PairSpace(const Space<Real>& whole) {
    part.spacing = whole.spacing;
    part.slope = whole.slope;
  }

  __device__ __forceinline__ Vec3<Real> pair_separation(const Vec3<BitsOf<Real>>& difference) const {
    return part.pair_separation(difference);
  }

  Space<Real> part{};
};

/// What a thread loads first, all at once: none of it depends on the rest.
template <class Real>
struct RowStart {
  __device__ __forceinline__ RowStart(const Launch<Real>& launch, const Seat& seat)
      : first_entry(load_once(seat.first_entry(launch.lists.neighbours, launch.lists.pair_rows))),
        point(load_whole(Current<Real>(launch).points() + seat.slot)),
        shape(launch.lists.shape[seat.slot]),
        first_partner(launch.lists.bond_rows > 0 ? *seat.first_entry(launch.lists.bond_partner, launch.lists.bond_rows)
                                                 : 0),
        first_row(kIsStreaming ? launch.lists.tile_rows[seat.tile].first : 0) {}

  __device__ __forceinline__ const uint4* row(const Lists& lists, const Seat& seat) const {
    return kIsStreaming ? row_at(lists, first_row) : seat.first_entry(lists.neighbours, lists.pair_rows);
  }

  uint4 first_entry;
  Point<Real> point;
  RowShape shape;               ///< zero past the last atom
  std::uint32_t first_partner;  ///< some valid slot even if there is no bond
  std::uint32_t first_row;
};

template <int AtOnce, class Layout, class Style, PairSource Source, class Real, class Take>
__device__ __forceinline__ void for_each_pair_of(const Launch<Real>& launch, const Seat& seat,
                                                 const RowStart<Real>& start, Take take) {
  static_assert(2 + kFieldCount<Style> <= kMostFields);
  const ForceTables<Real>& tables = launch.tables;
  const PairSpace<Real> space(present(launch).tables.space);
  const int first_column = static_cast<int>(start.point.type) * tables.atom_types;
  Real own[2 + kFieldCount<Style>] = {};
  LOCKSTEP_UNROLL
  for (int field = 0; field < 2 + kFieldCount<Style> && Source == PairSource::like_and_unlike; ++field)
    own[field] = tables.pairs.row(field)[first_column + static_cast<int>(start.point.type)];
  const auto interact = [&](const Point<Real>& there, bool is_real) {
    const Vec3<BitsOf<Real>>& here = start.point.coordinate;
    const Vec3<Real> separation = space.pair_separation(Vec3<BitsOf<Real>>{
        here[0] - there.coordinate[0], here[1] - there.coordinate[1], here[2] - there.coordinate[2]});
    const auto potential = load_truncated<Style, Real>([&](int field) {
      if constexpr (Source == PairSource::table)
        return tables.pairs.row(field)[first_column + static_cast<int>(there.type)];
      if constexpr (Source == PairSource::one) return launch.common_pair[field];
      return there.type == start.point.type ? own[field] : launch.common_pair[field];
    });
    const Real distance_squared = math::norm_squared(separation);
    const Interaction<Real> interaction = potential(distance_squared);
    const bool interacts = distance_squared < potential.cutoff_squared && is_real;
    take(Term<Real>{separation,
                    distance_squared,
                    Source == PairSource::table ? distance_bound(distance_squared) : launch.longest_cutoff,
                    {interacts ? interaction.force_over_distance : 0, interacts ? interaction.energy : 0}});
  };
  const Point<Real>* const points = Current<Real>(launch).points();
  read_row<AtOnce>(Layout{}, points, seat, start.row(launch.lists, seat), start.first_entry, start.shape.length,
                   interact);
}

/// Calls take(term) for each neighbour, with zeros for one beyond the cutoff.
/// `Bytes` of points are loaded before the first is used: as many as the caller has registers for.
template <int Bytes, class Layout, class Real, class Take>
__device__ __forceinline__ void for_each_pair(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start,
                                              Take take) {
  constexpr int kAtOnce = Bytes > sizeof(Point<Real>) ? Bytes / sizeof(Point<Real>) : 1;
  LeanPairStyles::visit(launch.tables.pairs.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if (launch.pair_source == PairSource::one)
      return for_each_pair_of<kAtOnce, Layout, Style, PairSource::one>(launch, seat, start, take);
    if (launch.pair_source == PairSource::like_and_unlike)
      return for_each_pair_of<kAtOnce, Layout, Style, PairSource::like_and_unlike>(launch, seat, start, take);
    for_each_pair_of<kAtOnce, Layout, Style, PairSource::table>(launch, seat, start, take);
  });
}

/// Whether the pairs are left to layer_pairs.cuh.
template <class Real>
__device__ __forceinline__ bool has_layers(const Launch<Real>& launch) {
  return kKnowsLayers && !(kKnowsLeanPairs && is_lean_style(launch.tables.pairs.style));
}

/// Calls take(pull) for one layer of the lane's share of the atom's weighted special pairs.
template <bool IsLean, class Real, class Take>
__device__ __forceinline__ void for_each_weighted_pair(const Launch<Real>& launch, const PairLayer& layer,
                                                       const Seat& seat, Take take) {
  const PullRows& weighted = launch.lists.weighted;
  if (!kIsFullKernel || weighted.rows == 0) return;
  const Sites sites = Current<Real>(launch).sites();
  const ListedPull* const entries = seat.first_entry(weighted.entries, weighted.rows);
#pragma unroll 1
  for (std::uint32_t row = 0; row < weighted.rows; ++row) {
    const ListedPull listed = load_whole(entries + row * kWarp);
    if (listed.kind == ListedPull::kNone) break;
    const Vec3<Real> separation = present(launch).tables.space.bond_separation(sites.load(seat.slot).position,
                                                                               sites.load(listed.partner).position);
    take(evaluate_weighted<IsLean, Real>(launch.tables, layer, listed, seat.slot, listed.partner, separation));
  }
}

/// The same under a lean style, and nothing under another.
template <class Real, class Take>
__device__ __forceinline__ void for_each_weighted_pair(const Launch<Real>& launch, const Seat& seat, Take take) {
  if (has_layers(launch)) return;
  for_each_weighted_pair<true>(launch, PairLayer{launch.tables.pairs.style, 0, 0, PairForm::simple, false}, seat, take);
}

}  // namespace
}  // namespace lockstep::gpu
