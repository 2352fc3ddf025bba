#pragma once

// A thread's share of its atom's links.

#include "lockstep/backend/cuda/interactions.cuh"
#include "lockstep/backend/listed_pulls.hpp"
#include "lockstep/backend/totals.hpp"

namespace lockstep::gpu {
namespace {

/// Calls take(term) for each bond, `AtOnce` partners at a time, given the positions of the atom and of its first
/// partner. Returns whether one is strained.
template <int AtOnce, class Real, class Take>
__device__ __forceinline__ bool for_each_bond(const Launch<Real>& launch, const Seat& seat, RowShape shape,
                                              const Vec3<double>& here, const Vec3<double>& first_partner, Take take) {
  const Lists& lists = launch.lists;
  const ForceTables<Real>& tables = launch.tables;
  const std::uint32_t rows = seat.dealt(shape.bonds);
  const Sites sites = Current<Real>(launch).sites();
  const std::uint32_t* const partners = seat.first_entry(lists.bond_partner, lists.bond_rows);

  bool is_strained = false;
  Vec3<double> there[AtOnce] = {first_partner};
#pragma unroll 1
  for (std::uint32_t first = 0; first < rows; first += AtOnce) {
    const auto is_wanted = [&](int k) { return first + k < rows && first + k > 0; };
    std::uint32_t slots[AtOnce];
    LOCKSTEP_UNROLL
    for (int k = 0; k < AtOnce; ++k) slots[k] = is_wanted(k) ? partners[(first + k) * kWarp] : 0;
    LOCKSTEP_UNROLL
    for (int k = 0; k < AtOnce; ++k) {
      if (is_wanted(k)) there[k] = sites.load(slots[k]).position;
    }
    BondStyles::visit(tables.bonds.style, [&](auto tag) {
      using Style = typename decltype(tag)::Type;
      static_assert(kFieldCount<Style> <= kMostFields);
      LOCKSTEP_UNROLL
      for (int k = 0; k < AtOnce; ++k) {
        if (first + k >= rows) break;
        const Vec3<Real> separation = tables.space.bond_separation(here, there[k]);
        auto potential = load_potential<Style, Real>([&](int field) { return launch.first_bond[field]; });
        if (lists.bond_type != nullptr) {
          const std::uint32_t type = seat.first_entry(lists.bond_type, lists.bond_rows)[(first + k) * kWarp];
          potential = load_potential<Style, Real>(tables.bonds.template column<Real>(static_cast<int>(type)));
        }
        const Real distance_squared = math::norm_squared(separation);
        if constexpr (WarnsOfStrain<Style>) is_strained |= potential.is_strained(distance_squared);
        take(Term<Real>{separation, distance_squared, distance_bound(distance_squared), potential(distance_squared)});
      }
    });
  }
  return is_strained;
}

template <int AtOnce, class Real, class Take>
__device__ __forceinline__ bool for_each_bond(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start,
                                              Take take) {
  if (start.shape.bonds == 0) return false;
  const Sites sites = Current<Real>(launch).sites();
  return for_each_bond<AtOnce>(launch, seat, start.shape, sites.load(seat.slot).position,
                               sites.load(start.first_partner).position, take);
}

/// Calls take(energy channel, pull) for the lane's share of the atom's links other than bonds.
template <class Real, class Take>
__device__ __forceinline__ void for_each_pull(const Launch<Real>& launch, const Seat& seat, Take take) {
  const PullRows& arms = launch.lists.arms;
  if (!kIsFullKernel || arms.rows == 0) return;
  const Sites sites = Current<Real>(launch).sites();
  const ListedPull* const entries = seat.first_entry(arms.entries, arms.rows);
#pragma unroll 1
  for (std::uint32_t row = 0; row < arms.rows; ++row) {
    const ListedPull listed = load_whole(entries + row * kWarp);
    if (listed.kind == ListedPull::kNone) break;
    take(kAngleEnergy, evaluate_pull<Real>(launch.tables, listed, sites.load(seat.slot).position,
                                           sites.load(listed.partner).position, sites.load(listed.third).position));
  }
}

/// The energies of a lane's links.
template <class Real>
class LinkEnergies {
 public:
  /// Adds their virial to `tally`, and the energy of the bonds too.
  __device__ __forceinline__ LinkEnergies(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start,
                                          FastTally<Real>& tally) {
    for_each_pull(launch, seat, [&](int /*channel*/, const Pull<Real>& pull) { tally.add(pull, angles_); });
    for_each_bond<1>(launch, seat, start, [&](const Term<Real>& term) {
      tally.add(term.separation, term.distance_squared, term.interaction);
    });
  }

  /// Calls add(channel, part), the same number of times in every lane.
  template <class Add>
  __device__ __forceinline__ void for_each_part(Add add) const {
    angles_.for_each_part([&](double part) { add(kAngleEnergy, part); });
  }

 private:
  EnergySum<Real> angles_;
};

}  // namespace
}  // namespace lockstep::gpu
