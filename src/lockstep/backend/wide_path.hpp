#pragma once

// One atom's force and energy for any box and any size of force. This is the definition of both: the reference back end
// uses nothing else, and the others come here for the atoms that their fast paths cannot hold.
//
// It reads atoms through a view with, for a slot: position, fraction, type, index and for_each_candidate, which visits
// at least every slot within the cutoff, itself included, once; and with slot_of for an index.

#include <cstdint>

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/backend/listed_pulls.hpp"
#include "lockstep/backend/totals.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {

/// One interaction's terms, not yet rounded to quanta.
struct WideTerms {
  Vec3<double> force;
  double energy;
  double virial[6];
  bool is_strained;

  LOCKSTEP_INLINE double in_channel(int channel, int energy_channel) const {
    double term = channel == energy_channel ? energy : 0;
    LOCKSTEP_UNROLL
    for (int component = 0; component < 6; ++component)
      term = channel == kVirial + component ? virial[component] : term;
    return term;
  }
};

// Copies of the longest functions would be much of a kernel's compile time.
#ifdef __CUDACC__
#define LOCKSTEP_ONCE_ON_GPU inline __host__ __device__ __noinline__
#else
#define LOCKSTEP_ONCE_ON_GPU LOCKSTEP_INLINE
#endif

namespace wide {

template <class T>
LOCKSTEP_INLINE void keep(const Pull<T>& pull, WideTerms& terms) {
  terms.force = {pull.force[0], pull.force[1], pull.force[2]};
  terms.energy = pull.energy;
  for_each_product(pull.force, pull.separation,
                   [&](int component, T term) LOCKSTEP_LAMBDA { terms.virial[component] = term; });
}

/// Evaluates in T. Returns false if float64 could do better, since that left the range of T.
template <class T, class Real, class Potential>
LOCKSTEP_INLINE bool evaluate(const Potential& potential, const Vec3<Real>& separation, WideTerms& terms) {
  const Vec3<T> d{separation[0], separation[1], separation[2]};
  const T distance_squared = math::norm_squared(d);
  const Interaction<T> interaction = potential(distance_squared);
  keep(Pull<T>{d, scaled(interaction.force_over_distance, d), interaction.energy}, terms);
  return sizeof(T) == sizeof(double) ||
         (math::is_finite(interaction.force_over_distance * (distance_squared + 1)) && math::is_finite(terms.energy));
}

// Overlapping atoms can overflow float32. Those interactions are evaluated again in float64.

template <class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms pair_terms(const FieldTable<Real>& table, int column, const Vec3<Real>& separation) {
  WideTerms terms{};
  PairStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    if (!evaluate<Real>(load_truncated<Style, Real>(table.template column<Real>(column)), separation, terms)) {
      evaluate<double>(load_truncated<Style, double>(table.template column<double>(column)), separation, terms);
    }
  });
  return terms;
}

template <class Real>
LOCKSTEP_INLINE WideTerms bond_terms(const FieldTable<Real>& table, int column, const Vec3<Real>& separation) {
  WideTerms terms{};
  BondStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    const auto potential = load_potential<Style, Real>(table.template column<Real>(column));
    if constexpr (WarnsOfStrain<Style>) terms.is_strained = potential.is_strained(math::norm_squared(separation));
    if (!evaluate<Real>(potential, separation, terms)) {
      evaluate<double>(load_potential<Style, double>(table.template column<double>(column)), separation, terms);
    }
  });
  return terms;
}

LOCKSTEP_INLINE bool is_partner(const Partners& partners, std::uint32_t index, std::uint32_t other) {
  for (std::uint32_t at = partners.first(index); at < partners.end(index); ++at) {
    if (partners.partner[at] == other) return true;
  }
  return false;
}

/// Calls take(terms) for each image of the other atom that is within the cutoff. An exclusion by bonds removes the
/// nearest image alone. `here` is the fraction of the slot.
template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_image(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot,
                                    const Vec3<std::uint64_t>& here, std::uint32_t other, Take take) {
  const Space<Real>& space = tables.space;
  const Vec3<std::uint64_t> there = atoms.fraction(other);
  Vec3<Real> nearest;
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) nearest[axis] = space.far_pair_separation(axis, here[axis], there[axis]);
  const int column = atoms.type(slot) * tables.atom_types + atoms.type(other);
  const Real cutoff_squared = tables.pairs.row(0)[column];
  if (!(math::norm_squared(nearest) < cutoff_squared)) return;
  if (tables.shunning != nullptr && tables.shunning[atoms.index(slot)].shuns(tables.shunning[atoms.index(other)]))
    return;

  const bool skips_nearest = other == slot || is_partner(tables.excluded, atoms.index(slot), atoms.index(other));
  const auto along = [&](int axis, auto visit) LOCKSTEP_LAMBDA {
    for (int image = -tables.images[axis]; image <= tables.images[axis]; ++image) {
      const Real d = math::fma(static_cast<Real>(image), space.period(axis), nearest[axis]);
      if (d * d < cutoff_squared) visit(d, image == 0);
    }
  };
  along(2, [&](Real z, bool is_nearest_z) LOCKSTEP_LAMBDA {
    along(1, [&](Real y, bool is_nearest_y) LOCKSTEP_LAMBDA {
      along(0, [&](Real x, bool is_nearest_x) LOCKSTEP_LAMBDA {
        const Vec3<Real> separation{x, y, z};
        if (skips_nearest && is_nearest_x && is_nearest_y && is_nearest_z) return;
        if (math::norm_squared(separation) < cutoff_squared) take(pair_terms(tables.pairs, column, separation));
      });
    });
  });
}

template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_pair(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  const Vec3<std::uint64_t> here = atoms.fraction(slot);
  atoms.for_each_candidate(
      slot, [&](std::uint32_t other) LOCKSTEP_LAMBDA { for_each_image(tables, atoms, slot, here, other, take); });
}

template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_bond(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  const std::uint32_t index = atoms.index(slot);
  const Vec3<double> here = atoms.position(slot);
  for (std::uint32_t at = tables.bonded.first(index); at < tables.bonded.end(index); ++at) {
    const Vec3<double> there = atoms.position(atoms.slot_of(tables.bonded.partner[at]));
    Vec3<Real> separation;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) separation[axis] = tables.space.bond_separation(axis, here[axis], there[axis]);
    take(bond_terms(tables.bonds, static_cast<int>(tables.bond_type[at]), separation));
  }
}

template <class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms pull_terms(const ForceTables<Real>& tables, const ListedPull& listed,
                                          const Vec3<double>& here, const Vec3<double>& partner,
                                          const Vec3<double>& third) {
  const Pull<Real> pull = evaluate_pull<Real>(tables, listed, here, partner, third);
  WideTerms terms{};
  keep(pull, terms);
  if constexpr (sizeof(Real) < sizeof(double)) {
    const Real size = pull.force_bound() * (math::norm_squared(pull.separation) + 1);
    if (!math::is_finite(size) || !math::is_finite(pull.energy))
      keep(evaluate_pull<double>(tables, listed, here, partner, third), terms);
  }
  return terms;
}

/// Calls take(listed, terms).
template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_pull(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  const std::uint32_t index = atoms.index(slot);
  for (std::uint32_t at = tables.pulls.first(index); at < tables.pulls.end(index); ++at) {
    const ListedPull listed = tables.pulls.pull[at];
    take(listed, pull_terms(tables, listed, atoms.position(slot), atoms.position(atoms.slot_of(listed.partner)),
                            atoms.position(atoms.slot_of(listed.third))));
  }
}

}  // namespace wide

struct WideForce {
  Vec3<double> force;
  bool is_strained;

  LOCKSTEP_INLINE bool is_finite() const { return math::all_finite(force.component); }
};

/// A GPU thread has room for one accumulator, so it takes the axes one at a time.
template <int AxesAtOnce, class Real, class View>
LOCKSTEP_INLINE WideForce wide_force(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot) {
  WideForce result{};
  for (int first = 0; first < 3; first += AxesAtOnce) {
    reduce::Accumulator sums[AxesAtOnce] = {};
    const auto take = [&](const WideTerms& terms) LOCKSTEP_LAMBDA {
      for (int k = 0; k < AxesAtOnce; ++k) sums[k].add(round_force(terms.force[first + k]));
      result.is_strained = result.is_strained || terms.is_strained;
    };
    wide::for_each_pair(tables, atoms, slot, take);
    wide::for_each_bond(tables, atoms, slot, take);
    wide::for_each_pull(tables, atoms, slot,
                        [&](const ListedPull& /*listed*/, const WideTerms& terms) LOCKSTEP_LAMBDA { take(terms); });
    // Adding 0 makes -0 the +0 that an integer sum gives.
    for (int k = 0; k < AxesAtOnce; ++k) result.force[first + k] = (sums[k].round() + 0.0) * tables.force_quantum;
  }
  return result;
}

/// Adds the atom's interactions to the sums of `count` channels. Over all atoms, each is counted twice.
template <class Real, class View>
LOCKSTEP_INLINE void wide_tally(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot,
                                int first_channel, int count, reduce::Accumulator* sums) {
  const auto take_as = [&](int energy_channel) LOCKSTEP_LAMBDA {
    return [=](const WideTerms& terms) LOCKSTEP_LAMBDA {
      for (int k = 0; k < count; ++k) sums[k].add(round_energy(terms.in_channel(first_channel + k, energy_channel)));
    };
  };
  wide::for_each_pair(tables, atoms, slot, take_as(kPairEnergy));
  wide::for_each_bond(tables, atoms, slot, take_as(kBondEnergy));
  wide::for_each_pull(tables, atoms, slot, [&](const ListedPull& listed, const WideTerms& terms) LOCKSTEP_LAMBDA {
    take_as(listed.is_pair() ? kPairEnergy : kAngleEnergy)(terms);
  });
}

}  // namespace lockstep
