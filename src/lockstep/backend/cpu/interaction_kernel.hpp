#pragma once

// The loops over a part's pairs and bonds, for forces and for energies.
//
// Atoms are loaded as quads and transposed, so every lane holds a pair from the list. Against clusters of consecutive
// atoms that costs shuffles, but three to five times fewer lanes are wasted on atoms beyond the cutoff.

#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/registers.hpp"

namespace lockstep::cpu {
namespace {

template <class T>
LOCKSTEP_INLINE T* at_offset(T* quads, std::uint32_t offset) {
  using Unit = std::conditional_t<std::is_const_v<T>, const std::uint64_t, std::uint64_t>;
  return reinterpret_cast<T*>(reinterpret_cast<Unit*>(quads) + offset);
}

/// Interactions, one to a lane. Idle lanes have neither force nor energy.
template <class V>
struct Batch {
  Vec3<V> separation;
  V distance_squared;
  Interaction<V> interaction;

  /// Quads of the force in quanta on the first atom, and of minus the guard: lane 4 q + k is quad q of terms[k].
  LOCKSTEP_INLINE void force_terms(BitsOf<V> (&terms)[4]) const {
    using Real = ElementOf<V>;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = math::to_integer(interaction.force_over_distance * separation[axis]);
    // The share of the range that the force could use, rounded up. NaN counts as all of it.
    constexpr Real kShare = -Real{0.5} * kGuardRange / kFastForceLimit<Real>;
    const V reach = math::fma(distance_squared, math::splat<V>(kShare), math::splat<V>(kShare));
    const V share = math::fma(math::abs(interaction.force_over_distance), reach, math::splat<V>(-0.5));
    terms[3] = math::to_integer(math::max_or_second(share, math::splat<V>(-kGuardRange)));
    transpose(terms);
  }
};

/// The same for the first atom, whose guard must grow too.
template <class Bits>
LOCKSTEP_INLINE Bits with_guard_negated(Bits terms) {
  return shuffle_quads<0, 1, 2, 7>(terms, -terms);
}

template <class Real, class Terms>
LOCKSTEP_INLINE void add_quad(Quad<Real>* sum, Terms terms) {
  store(sum, load<Terms>(sum) + terms);
}

template <class Real, class Terms>
LOCKSTEP_INLINE void subtract_quad(Quad<Real>* sum, Terms terms) {
  store(sum, load<Terms>(sum) - terms);
}

/// Reads a pair list as one stream for each quad of a register, so that neighbouring lanes have different owners.
template <class Real>
struct Streams {
  static constexpr int kCount = kQuads<Register<Real>>;

  LOCKSTEP_INLINE explicit Streams(const PairList& list)
      : owners(list.owner), partners(list.partner), length(list.groups / kCount) {}

  LOCKSTEP_INLINE std::uint32_t owner(std::size_t group, int stream) const { return owners[stream * length + group]; }
  LOCKSTEP_INLINE std::uint32_t partner(std::size_t group, int stream, int k) const {
    return partners[4 * (stream * length + group) + k];
  }

  const std::uint32_t* owners;
  const std::uint32_t* partners;
  std::size_t length;
};

template <class Real, class Style, bool OneType>
class PairEvaluator {
  using V = Register<Real>;
  using Bits = BitsOf<V>;

 public:
  LOCKSTEP_INLINE PairEvaluator(const Arrays<Real>& arrays, const Streams<Real>& streams)
      : space_(arrays.tables.space),
        table_(arrays.tables.pairs),
        points_(arrays.point),
        streams_(streams),
        first_potential_(load_truncated<Style, V>(table_.template column<V>(0))),
        owner_factor_(generate<Bits>([&](int lane) LOCKSTEP_LAMBDA { return lane % 4 == 3 ? -arrays.tables.atom_types : 1; })) {}

  /// The separations, and in the last vector each pair's column, with the sign bit set for padding.
  LOCKSTEP_INLINE void gather(std::size_t group, Bits (&difference)[4]) const {
    Bits owner = load_quads<Bits>([&](int stream) LOCKSTEP_LAMBDA { return at_offset(points_, streams_.owner(group, stream)); });
    if constexpr (!OneType) owner *= owner_factor_;
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) {
      difference[k] = owner - load_quads<Bits>([&](int stream) LOCKSTEP_LAMBDA {
                        return at_offset(points_, streams_.partner(group, stream, k));
                      });
    }
    transpose(difference);
  }

  LOCKSTEP_INLINE Batch<V> evaluate(const Bits (&difference)[4]) const {
    Batch<V> batch;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) batch.separation[axis] = space_.pair_separation(axis, difference[axis]);
    batch.distance_squared = math::norm_squared(batch.separation);

    auto potential = first_potential_;
    Bits padding = difference[3];
    if constexpr (!OneType) {
      padding &= kSpareMark<Real>;
      potential = load_truncated<Style, V>(
          [&](int field) LOCKSTEP_LAMBDA { return look_up<V>(table_, field, difference[3] ^ padding); });
    }
    const auto within = batch.distance_squared < math::bit_cast<V>(math::bit_cast<Bits>(potential.cutoff_squared) | padding);
    const Interaction<V> interaction = potential(batch.distance_squared);
    batch.interaction = {within ? interaction.force_over_distance : V{}, within ? interaction.energy : V{}};
    return batch;
  }

 private:
  const Space<Real> space_;
  const FieldTable<Real> table_;
  const Quad<Real>* const points_;
  const Streams<Real> streams_;
  const typename Truncated<Style>::template Potential<V> first_potential_;
  const Bits owner_factor_;
};

/// Gathering, arithmetic and scattering take turns over short stretches of the list. In one loop they would form a
/// chain of dependent instructions longer than the processor can look ahead.
template <class Real, class Style, bool OneType>
__attribute__((noinline)) void add_pair_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  using Bits = BitsOf<Register<Real>>;
  constexpr std::size_t kStretch = 32;
  const Streams<Real> streams(part.pairs);
  const PairEvaluator<Real, Style, OneType> evaluator(arrays, streams);
  Quad<Real>* const sums = part.sums;
  Bits staged[kStretch][4];

  for (std::size_t first = 0; first < streams.length; first += kStretch) {
    const std::size_t count = streams.length - first < kStretch ? streams.length - first : kStretch;
    for (std::size_t at = 0; at < count; ++at) evaluator.gather(first + at, staged[at]);
    for (std::size_t at = 0; at < count; ++at) evaluator.evaluate(staged[at]).force_terms(staged[at]);
    for (std::size_t at = 0; at < count; ++at) {
      const Bits(&terms)[4] = staged[at];
      const Bits on_owner = with_guard_negated((terms[0] + terms[1]) + (terms[2] + terms[3]));
      for_each_quad(on_owner, [&](int stream, auto owner_terms) LOCKSTEP_LAMBDA {
        add_quad(at_offset(sums, streams.owner(first + at, stream)), owner_terms);
        LOCKSTEP_UNROLL
        for (int k = 0; k < 4; ++k) {
          const auto* quads = reinterpret_cast<const Quad<Real>*>(&terms[k]);
          subtract_quad(at_offset(sums, streams.partner(first + at, stream, k)), load<QuadOf<Bits>>(quads + stream));
        }
      });
    }
  }
}

/// Calls take(first bond, batch) for all bonds, and returns whether one is strained.
template <class Real, class Style, class Take>
LOCKSTEP_INLINE bool for_each_bond_batch(const Arrays<Real>& arrays, const BondList& bonds, const Take& take) {
  using V = Register<Real>;
  constexpr std::size_t kStretch = 8 * kBondsAtOnce;
  const Space<Real> space = arrays.tables.space;
  const FieldTable<Real> table = arrays.tables.bonds;
  SignedOf<V> strained{};
  Real separations[3][kStretch];

  for (std::size_t first = 0; first < bonds.count; first += kStretch) {
    const std::size_t count = bonds.count - first < kStretch ? bonds.count - first : kStretch;
    for (std::size_t at = 0; at < (count + kBondsAtOnce - 1) / kBondsAtOnce * kBondsAtOnce; at += kLanes<Doubles>) {
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const auto positions = [&](const std::uint32_t* slots) LOCKSTEP_LAMBDA {
          return generate<Doubles>([&](int lane) LOCKSTEP_LAMBDA { return arrays.position[axis][slots[first + at + lane]]; });
        };
        store(separations[axis] + at, space.bond_separation(axis, positions(bonds.first), positions(bonds.second)));
      }
    }
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      Batch<V> batch;
      batch.separation = {load<V>(separations[0] + at), load<V>(separations[1] + at), load<V>(separations[2] + at)};
      batch.distance_squared = math::norm_squared(batch.separation);
      const auto column = math::convert<BitsOf<V>>(load<LanesOf<std::uint32_t, V>>(bonds.type + first + at));
      const auto potential =
          load_potential<Style, V>([&](int field) LOCKSTEP_LAMBDA { return look_up<V>(table, field, column); });
      if constexpr (WarnsOfStrain<Style>) strained |= potential.is_strained(batch.distance_squared);
      const auto is_real = lane_numbers<V>() < static_cast<Real>(count - at);
      const Interaction<V> interaction = potential(batch.distance_squared);
      batch.interaction = {is_real ? interaction.force_over_distance : V{}, is_real ? interaction.energy : V{}};
      take(first + at, batch);
    }
  }
  return math::any(strained);
}

template <class Real, class Style>
__attribute__((noinline)) bool add_bond_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  using V = Register<Real>;
  const BondList bonds = part.bonds;
  Quad<Real>* const sums = part.sums;
  return for_each_bond_batch<Real, Style>(arrays, bonds, [&](std::size_t first, const Batch<V>& batch) LOCKSTEP_LAMBDA {
    BitsOf<V> terms[4];
    batch.force_terms(terms);
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) {
      for_each_quad(with_guard_negated(terms[k]), [&](std::size_t quad, auto value) LOCKSTEP_LAMBDA {
        add_quad(sums + bonds.first[first + 4 * quad + k], value);
      });
      for_each_quad(terms[k], [&](std::size_t quad, auto value) LOCKSTEP_LAMBDA {
        subtract_quad(sums + bonds.second[first + 4 * quad + k], value);
      });
    }
  });
}

template <class Real>
bool add_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  PairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    if (arrays.tables.atom_types == 1) {
      add_pair_forces<Real, Style, true>(arrays, part);
    } else {
      add_pair_forces<Real, Style, false>(arrays, part);
    }
  });
  bool is_strained = false;
  BondStyles::visit(arrays.tables.bonds.style, [&](auto tag) LOCKSTEP_LAMBDA {
    is_strained = add_bond_forces<Real, typename decltype(tag)::Type>(arrays, part);
  });
  return is_strained;
}

/// Feeds batches through a FastTally into exact sums.
template <class V>
class BatchTally {
 public:
  LOCKSTEP_INLINE BatchTally(reduce::Accumulator* sums, int energy_channel) : sums_(sums), energy_channel_(energy_channel) {}

  LOCKSTEP_INLINE void add(const Batch<V>& batch) {
    tally_.add(batch.separation, batch.distance_squared, batch.interaction);
    if (++batches_ % kBatchesPerFlush == 0) flush();
  }

  /// Returns whether every batch so far was summed rightly.
  __attribute__((noinline)) bool flush() {
    holds_ = holds_ && tally_.holds();
    double parts[kInteractionChannels][4 * kLanes<V>];
    std::size_t count[kInteractionChannels] = {};
    tally_.for_each_part(energy_channel_, [&](int channel, double part) LOCKSTEP_LAMBDA { parts[channel][count[channel]++] = part; });
    for (int channel = 0; channel < kInteractionChannels; ++channel) accumulate(sums_[channel], parts[channel], count[channel]);
    tally_ = {};
    return holds_;
  }

 private:
  static constexpr int kBatchesPerFlush = 512;  // so many terms within their limit are within that of the total

  FastTally<V> tally_;
  reduce::Accumulator* sums_;
  int energy_channel_;
  std::size_t batches_ = 0;
  bool holds_ = true;
};

template <class Real>
bool tally_interactions(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  BatchTally<V> pairs(sums, kPairEnergy);
  PairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    const Streams<Real> streams(part.pairs);
    const PairEvaluator<Real, typename decltype(tag)::Type, false> evaluator(arrays, streams);
    for (std::size_t group = 0; group < streams.length; ++group) {
      BitsOf<V> difference[4];
      evaluator.gather(group, difference);
      pairs.add(evaluator.evaluate(difference));
    }
  });
  BatchTally<V> bonds(sums, kBondEnergy);
  BondStyles::visit(arrays.tables.bonds.style, [&](auto tag) LOCKSTEP_LAMBDA {
    for_each_bond_batch<Real, typename decltype(tag)::Type>(
        arrays, part.bonds, [&](std::size_t /*first*/, const Batch<V>& batch) LOCKSTEP_LAMBDA { bonds.add(batch); });
  });
  return pairs.flush() && bonds.flush();
}

}  // namespace
}  // namespace lockstep::cpu
