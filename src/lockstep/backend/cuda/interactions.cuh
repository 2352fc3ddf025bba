#pragma once

// A thread's share of its atom's pairs and bonds, and the way to the wide path.

#include "lockstep/backend/cuda/block.cuh"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep::gpu {
namespace {

/// Calls take(separation, distance squared, interaction) for each entry, with zeros for those that do not interact.
template <class Style, bool OneType, class Real, class Take>
__device__ __forceinline__ void for_each_pair_of(const Launch<Real>& launch, const Seat& seat, const Point<Real>& here,
                                                 const uint4* row, uint4 group, std::uint32_t rows, Take take) {
  constexpr std::uint32_t kRowsAhead = 4;
  const ForceTables<Real>& tables = launch.tables;
  const Point<Real>* const points = Current<Real>(launch).points();
  const int first_column = static_cast<int>(here.type) * tables.atom_types;
  auto potential = load_truncated<Style, Real>(tables.pairs.template column<Real>(0));

#pragma unroll 1
  for (; rows > 0; --rows) {
    const std::uint32_t slots[4] = {group.x, group.y, group.z, group.w};
    const auto interact = [&](std::uint32_t slot, const Point<Real>& there) {
      Vec3<Real> separation;
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        separation[axis] = tables.space.pair_separation(axis, here.coordinate[axis] - there.coordinate[axis]);
      }
      if constexpr (!OneType) {
        potential = load_truncated<Style, Real>(tables.pairs.template column<Real>(first_column + static_cast<int>(there.type)));
      }
      const Real distance_squared = math::norm_squared(separation);
      const Interaction<Real> interaction = potential(distance_squared);
      const bool interacts = distance_squared < potential.cutoff_squared && slot != seat.slot;
      take(separation, distance_squared, Interaction<Real>{interacts ? interaction.force_over_distance : 0, interacts ? interaction.energy : 0});
    };
    // As many loads in flight as the registers can hold.
    constexpr int kAtOnce = sizeof(Real) == 4 ? 4 : 2;
    LOCKSTEP_UNROLL
    for (int first = 0; first < 4; first += kAtOnce) {
      Point<Real> there[kAtOnce];
      LOCKSTEP_UNROLL
      for (int k = 0; k < kAtOnce; ++k) there[k] = load_whole(points + slots[first + k]);
      if (first == 0) {
        row += kWarp;
        if (rows > 1) group = __ldcs(row);
        if (rows > kRowsAhead) prefetch(row + (kRowsAhead - 1) * kWarp);
      }
      LOCKSTEP_UNROLL
      for (int k = 0; k < kAtOnce; ++k) interact(slots[first + k], there[k]);
    }
  }
}

/// What a thread loads first, all at once: none of it depends on the rest.
template <class Real>
struct RowStart {
  __device__ __forceinline__ RowStart(const Launch<Real>& launch, const Seat& seat)
      : row(launch.lists.neighbours + std::size_t{seat.tile} * launch.lists.pair_rows * kWarp + lane()),
        first_group(__ldcs(row)),
        point(load_whole(Current<Real>(launch).points() + seat.slot)),
        shape(launch.lists.shape[seat.slot]) {}

  const uint4* row;
  uint4 first_group;
  Point<Real> point;
  RowShape shape;  ///< zero past the last atom
};

/// How many of an atom's entries are dealt to this lane.
__device__ __forceinline__ std::uint32_t dealt(std::uint32_t entries, const Seat& seat, int lane_bits) {
  return (entries + (1U << lane_bits) - 1 - seat.share) >> lane_bits;
}

template <bool ForAnyTypes, class Real, class Take>
__device__ __forceinline__ void for_each_pair(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start, Take take) {
  const std::uint32_t rows = dealt(start.shape.groups, seat, launch.lists.lane_bits);
  PairStyles::visit(launch.tables.pairs.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
    if (!ForAnyTypes && launch.tables.atom_types == 1) {
      for_each_pair_of<Style, true>(launch, seat, start.point, start.row, start.first_group, rows, take);
    } else {
      for_each_pair_of<Style, false>(launch, seat, start.point, start.row, start.first_group, rows, take);
    }
  });
}

/// The same for bonds. Returns whether one is strained.
template <class Real, class Take>
__device__ __forceinline__ bool for_each_bond(const Launch<Real>& launch, const Seat& seat, RowShape shape, Take take) {
  const Lists& lists = launch.lists;
  const ForceTables<Real>& tables = launch.tables;
  const std::uint32_t rows = dealt(shape.bonds, seat, lists.lane_bits);
  if (rows == 0) return false;
  const Site* const sites = Current<Real>(launch).sites();
  const std::size_t first = std::size_t{seat.tile} * lists.bond_rows * kWarp + lane();
  std::uint32_t partner = lists.bond_partner[first];
  const Vec3<double> here = load_whole(sites + seat.slot).position;

  bool is_strained = false;
  BondStyles::visit(tables.bonds.style, [&](auto tag) {
    using Style = typename decltype(tag)::Type;
#pragma unroll 1
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Vec3<double> there = load_whole(sites + partner).position;
      if (row + 1 < rows) partner = lists.bond_partner[first + (row + 1) * kWarp];
      const int column = lists.bond_type != nullptr ? static_cast<int>(lists.bond_type[first + row * kWarp]) : 0;
      const auto potential = load_potential<Style, Real>(tables.bonds.template column<Real>(column));
      Vec3<Real> separation;
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) separation[axis] = tables.space.bond_separation(axis, here[axis], there[axis]);
      const Real distance_squared = math::norm_squared(separation);
      if constexpr (WarnsOfStrain<Style>) is_strained |= potential.is_strained(distance_squared);
      take(separation, distance_squared, potential(distance_squared));
    }
  });
  return is_strained;
}

/// The wide path's view of the arrays. It is never called on the host.
template <class Real>
struct WideView {
  const Launch<Real>& launch;
  const Site* sites;
  const Point<Real>* points;
  const Record* records;

  __device__ explicit WideView(const Current<Real>& current)
      : launch(current.launch), sites(current.sites()), points(current.points()), records(current.records()) {}

  LOCKSTEP_INLINE Vec3<double> position(std::uint32_t slot) const { return sites[slot].position; }
  LOCKSTEP_INLINE Vec3<std::uint64_t> fraction(std::uint32_t slot) const { return launch.tables.space.fractions(position(slot)); }
  LOCKSTEP_INLINE int type(std::uint32_t slot) const { return static_cast<int>(points[slot].type); }
  LOCKSTEP_INLINE std::uint32_t index(std::uint32_t slot) const { return records[slot].index; }
  LOCKSTEP_INLINE std::uint32_t slot_of(std::uint32_t index) const { return launch.slot_of[index]; }

  template <class Visit>
  LOCKSTEP_INLINE void for_each_candidate(std::uint32_t slot, Visit visit) const {
    launch.grid.for_each_near(launch.cell_start, [&](std::uint32_t at) { return launch.anchors[at].place; }, slot, visit);
  }
};

}  // namespace
}  // namespace lockstep::gpu
