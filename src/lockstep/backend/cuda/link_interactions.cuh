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
  const auto column_of = [&](std::uint32_t row) {
    return static_cast<int>(seat.first_entry(lists.bond_type, lists.bond_rows)[row * kWarp]);
  };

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
    if constexpr (kIsFullKernel) {
      LOCKSTEP_UNROLL
      for (int k = 0; k < AtOnce; ++k) {
        if (tables.bonds.style != kByParts || first + k >= rows) break;
        const Vec3<Real> separation = present(launch).tables.space.bond_separation(here, there[k]);
        const Real distance_squared = math::norm_squared(separation);
        const int column = lists.bond_type != nullptr ? column_of(first + k) : 0;
        const Stretching<Real> stretching = stretch_by_parts(tables.bond_parts, column, distance_squared);
        is_strained |= stretching.is_strained;
        take(Term<Real>{separation, distance_squared, distance_bound(distance_squared), stretching.interaction});
      }
    }
    BondStyles::visit(tables.bonds.style, [&](auto tag) {
      using Style = typename decltype(tag)::Type;
      static_assert(kFieldCount<Style> <= kMostFields);
      LOCKSTEP_UNROLL
      for (int k = 0; k < AtOnce; ++k) {
        if (first + k >= rows) break;
        const Vec3<Real> separation = present(launch).tables.space.bond_separation(here, there[k]);
        auto potential = load_potential<Style, Real>([&](int field) { return launch.first_bond[field]; });
        if (lists.bond_type != nullptr)
          potential = load_potential<Style, Real>(tables.bonds.template column<Real>(column_of(first + k)));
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

/// Calls take(pull) for the lane's share of the atom's angles.
template <class Real, class Take>
__device__ __forceinline__ void for_each_arm(const Launch<Real>& launch, const Seat& seat, Take take) {
  const PullRows& arms = launch.lists.arms;
  if (arms.rows == 0) return;
  const Sites sites = Current<Real>(launch).sites();
  const ListedPull* const entries = seat.first_entry(arms.entries, arms.rows);
#pragma unroll 1
  for (std::uint32_t row = 0; row < arms.rows; ++row) {
    const ListedPull listed = load_whole(entries + row * kWarp);
    if (listed.kind == ListedPull::kNone) break;
    take(evaluate_pull<Real>(present(launch).tables, listed, sites.load(seat.slot).position,
                             sites.load(listed.partner).position, sites.load(listed.third).position));
  }
}

/// On the entry's own atom. An end has no part in the middle pull, which is then zero.
template <class Real>
__device__ __noinline__ TorsionPulls<Real> own_torsion_pulls(const Launch<Real>& launch, std::uint32_t slot,
                                                             ListedTorsion listed) {
  const Sites sites = Current<Real>(launch).sites();
  const TwistArms<Real> arms(launch.tables.space,
                             {listed, slot, [&](std::uint32_t atom) { return sites.load(atom).position; }});
  const TorsionPulls<Real> pulls = evaluate_torsion<Real, Real>(launch.tables, listed, arms, listed.place() >= 2);
  const bool is_end = ListedTorsion::is_end(listed.place());
  return {pulls.outer.seen_by(is_end), is_end ? Pull<Real>{} : pulls.middle};
}

/// Calls take(energy channel, pull) for the lane's share of the atom's dihedrals and impropers.
template <class Real, class Take>
__device__ __forceinline__ void for_each_torsion(const Launch<Real>& launch, const Seat& seat, Take take) {
  const TorsionRows& torsions = launch.lists.torsions;
#pragma unroll 1
  for (std::uint32_t row = 0; row < torsions.rows; ++row) {
    const ListedTorsion listed = load_whole(seat.first_entry(torsions.entries, torsions.rows) + row * kWarp);
    if (listed.code == 0) break;
    const TorsionPulls<Real> pulls = own_torsion_pulls(present(launch), seat.slot, listed);
    take(kDihedralEnergy + listed.improper(), pulls.outer);
    take(kDihedralEnergy + listed.improper(), pulls.middle);
  }
}

/// Likewise, for all its links other than bonds.
template <class Real, class Take>
__device__ __forceinline__ void for_each_pull(const Launch<Real>& launch, const Seat& seat, Take take) {
  if constexpr (kIsFullKernel) {
    for_each_arm(launch, seat, [&](const Pull<Real>& pull) { take(kAngleEnergy, pull); });
    for_each_torsion(launch, seat, take);
  }
}

/// The energies of a lane's links.
template <class Real>
class LinkEnergies {
 public:
  /// Adds their virial to `tally`, and the energy of the bonds too.
  __device__ __forceinline__ LinkEnergies(const Launch<Real>& launch, const Seat& seat, const RowStart<Real>& start,
                                          FastTally<Real>& tally)
      : has_torsions_(kIsFullKernel && launch.lists.torsions.rows > 0) {
    for_each_pull(launch, seat, [&](int channel, const Pull<Real>& pull) {
      // Choosing the sum by its address would take them all out of the registers.
      EnergySum<Real> unused;
      tally.add(pull, unused);
      angles_.add(channel == kAngleEnergy ? pull.energy : 0);
      dihedrals_.add(channel == kDihedralEnergy ? pull.energy : 0);
      impropers_.add(channel == kImproperEnergy ? pull.energy : 0);
    });
    for_each_bond<1>(launch, seat, start, [&](const Term<Real>& term) {
      tally.add(term.separation, term.distance_squared, term.interaction);
    });
  }

  /// Calls add(channel, part), the same number of times in every lane.
  template <class Add>
  __device__ __forceinline__ void for_each_part(Add add) const {
    angles_.for_each_part([&](double part) { add(kAngleEnergy, part); });
    if (!has_torsions_) return;
    dihedrals_.for_each_part([&](double part) { add(kDihedralEnergy, part); });
    impropers_.for_each_part([&](double part) { add(kImproperEnergy, part); });
  }

 private:
  bool has_torsions_;
  EnergySum<Real> angles_;
  EnergySum<Real> dihedrals_;
  EnergySum<Real> impropers_;
};

}  // namespace
}  // namespace lockstep::gpu
