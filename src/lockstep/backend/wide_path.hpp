#pragma once

// One atom's force and energy for any box and any size of force. This is the definition of both: the reference back end
// uses nothing else, and the others come here for the atoms that their fast paths cannot hold.
//
// It reads atoms through a view with, for a slot: position, fraction, type, index and for_each_candidate, which visits
// at least every slot within the cutoff, itself included, once; and with slot_of for an index.

#include <cstdint>

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/backend/pairs/traits.hpp"
#include "lockstep/backend/weighted_pairs.hpp"
#include "lockstep/backend/wide_links.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {

namespace wide {

/// A view can promise that the pair style is lean, which leaves the others out of a GPU's kernel.
template <class View>
inline constexpr bool kIsLeanView = requires {
  requires View::kIsLean;
};

// Overlapping atoms can overflow float32. Those interactions are evaluated again in float64.

template <bool IsLean, class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms pair_terms(const ForceTables<Real>& tables, const PairLayer& layer, int column,
                                          std::uint32_t slot, std::uint32_t other, const Vec3<Real>& separation) {
  PairTraits<Real> traits{};
  if constexpr (!IsLean) traits = traits_between(tables.layers, layer, slot, other, separation);
  const auto potential = [&](auto distance_squared) LOCKSTEP_LAMBDA {
    return interaction_of<IsLean>(tables, layer, column, distance_squared, traits);
  };
  WideTerms terms{};
  if (!evaluate<Real>(potential, separation, terms)) evaluate<double>(potential, separation, terms);
  terms.is_coulomb = layer.is_coulomb();
  return terms;
}

/// Under eam. It is doubled, as the energy of a pair is over both its atoms.
template <class Real>
LOCKSTEP_INLINE WideTerms embedding_terms(const ForceTables<Real>& tables, std::uint32_t slot) {
  WideTerms terms{};
  terms.energy = 2 * round_energy(tables.layers.embedding_energies[slot]);
  return terms;
}

LOCKSTEP_INLINE bool is_partner(const Partners& partners, std::uint32_t index, std::uint32_t other) {
  for (std::uint32_t at = partners.first(index); at < partners.end(index); ++at) {
    if (partners.partner[at] == other) return true;
  }
  return false;
}

/// Calls take(column, separation) for each image of the other atom that is within the cutoff. An exclusion by bonds
/// removes the nearest image alone. `here` is the fraction of the slot.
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
  // Another image of a tilted box may be nearer in space.
  const bool is_tilted_and_thin = space.is_tilted() && tables.is_thin();
  if (!is_tilted_and_thin && !(math::norm_squared(space.leaning(nearest)) < cutoff_squared)) return;
  if (tables.shunning != nullptr && tables.shunning[atoms.index(slot)].shuns(tables.shunning[atoms.index(other)]))
    return;

  const bool skips_nearest = other == slot || is_partner(tables.excluded, atoms.index(slot), atoms.index(other));
  const auto along = [&](int axis, auto visit) LOCKSTEP_LAMBDA {
    for (int image = -tables.images[axis]; image <= tables.images[axis]; ++image) {
      const Real d = math::fma(static_cast<Real>(image), space.period(axis), nearest[axis]);
      if (d * d < cutoff_squared || space.is_tilted()) visit(d, image == 0);
    }
  };
  along(2, [&](Real z, bool is_nearest_z) LOCKSTEP_LAMBDA {
    along(1, [&](Real y, bool is_nearest_y) LOCKSTEP_LAMBDA {
      along(0, [&](Real x, bool is_nearest_x) LOCKSTEP_LAMBDA {
        const Vec3<Real> separation = space.leaning(Vec3<Real>{x, y, z});
        if (skips_nearest && is_nearest_x && is_nearest_y && is_nearest_z) return;
        if (math::norm_squared(separation) < cutoff_squared) take(column, separation);
      });
    });
  });
}

/// Calls take(terms) for each layer of each pair, and for the atom's embedding.
template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_pair(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  const Vec3<std::uint64_t> here = atoms.fraction(slot);
  atoms.for_each_candidate(slot, [&](std::uint32_t other) LOCKSTEP_LAMBDA {
    for_each_image(tables, atoms, slot, here, other, [&](int column, const Vec3<Real>& separation) LOCKSTEP_LAMBDA {
      for (int at = 0; at < (kIsLeanView<View> ? 1 : tables.layers.count); ++at) {
        const PairLayer layer = tables.layers.layer[at];
        if (math::norm_squared(separation) < tables.pairs.row(layer.first_row)[column])
          take(pair_terms<kIsLeanView<View>>(tables, layer, column, slot, other, separation));
      }
    });
  });
  if (!kIsLeanView<View> && tables.layers.embeddings != nullptr) take(embedding_terms(tables, slot));
}

template <bool IsLean, class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms weighted_terms(const ForceTables<Real>& tables, const PairLayer& layer,
                                              const ListedPull& listed, std::uint32_t slot, std::uint32_t other,
                                              const Vec3<Real>& separation) {
  const Pull<Real> pull = evaluate_weighted<IsLean, Real>(tables, layer, listed, slot, other, separation);
  WideTerms terms{};
  keep(pull, terms);
  if constexpr (sizeof(Real) < sizeof(double)) {
    if (overflows(pull)) keep(evaluate_weighted<IsLean, double>(tables, layer, listed, slot, other, separation), terms);
  }
  terms.is_coulomb = layer.is_coulomb();
  return terms;
}

template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_weighted_pair(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot,
                                            Take take) {
  const std::uint32_t index = atoms.index(slot);
  for (std::uint32_t at = tables.weighted.first(index); at < tables.weighted.end(index); ++at) {
    const ListedPull listed = tables.weighted.pull[at];
    const std::uint32_t other = atoms.slot_of(listed.partner);
    const Vec3<Real> separation = tables.space.bond_separation(atoms.position(slot), atoms.position(other));
    for (int layer = 0; layer < (kIsLeanView<View> ? 1 : tables.layers.count); ++layer)
      take(weighted_terms<kIsLeanView<View>>(tables, tables.layers.layer[layer], listed, slot, other, separation));
  }
}

}  // namespace wide

/// Under eam, in quanta.
template <class Real, class View>
LOCKSTEP_INLINE std::uint64_t wide_density(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot) {
  const Vec3<std::uint64_t> here = atoms.fraction(slot);
  std::uint64_t density = 0;
  const auto add = [&](int column, const Vec3<Real>& separation) LOCKSTEP_LAMBDA {
    density += density_from(load_layer<Eam, Real>(tables.pairs, tables.layers.metal, column), tables.layers.pieces,
                            math::norm_squared(separation));
  };
  atoms.for_each_candidate(
      slot, [&](std::uint32_t other) LOCKSTEP_LAMBDA { wide::for_each_image(tables, atoms, slot, here, other, add); });
  return density;
}

/// Notes an atom's traits other than its motion.
template <class Real, class View>
LOCKSTEP_INLINE void note_standing_traits(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot) {
  const PairLayers<Real>& layers = tables.layers;
  if (layers.charges != nullptr) layers.charges[slot] = layers.charge_of_index[atoms.index(slot)];
  if (layers.embeddings != nullptr) note_density(layers, slot, atoms.type(slot), wide_density(tables, atoms, slot));
}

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
    wide::for_each_weighted_pair(tables, atoms, slot, take);
    wide::for_each_link(tables, atoms, slot,
                        [&](int /*channel*/, const WideTerms& terms) LOCKSTEP_LAMBDA { take(terms); });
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
  wide::for_each_weighted_pair(tables, atoms, slot, take_as(kPairEnergy));
  wide::for_each_link(tables, atoms, slot,
                      [&](int channel, const WideTerms& terms) LOCKSTEP_LAMBDA { take_as(channel)(terms); });
}

}  // namespace lockstep
