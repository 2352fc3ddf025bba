#pragma once

// What the loops over pairs, bonds and pulls share: batches of interactions, and their way into the sums.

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
};

/// A guard is minus the share of a sum's range that a force could use, rounded up. NaN counts as all of it.
template <class Real>
inline constexpr Real kGuardPerForce = -Real{kGuardRange} / kFastForceLimit<Real>;

/// For a force of at most `size` times `factor`, of which `factor` has been multiplied by kGuardPerForce.
template <class V>
LOCKSTEP_INLINE BitsOf<V> guard_of(V size, V factor) {
  const V share = math::fma(size, factor, math::splat<V>(-0.5));
  return math::to_integer(math::max_or_second(share, math::splat<V>(-kGuardRange)));
}

/// A batch on its way from one loop to the next.
template <class V>
struct Staged {
  Vec3<V> separation;
  V scalar;       ///< the square of the distance, and then the force over the distance
  BitsOf<V> tag;  ///< the column, and then the guard

  LOCKSTEP_INLINE void keep_force(const Batch<V>& batch) {
    const V half = math::splat<V>(kGuardPerForce<ElementOf<V>> / 2);
    scalar = batch.interaction.force_over_distance;
    tag = guard_of(math::abs(scalar), math::fma(batch.distance_squared, half, half));
  }

  /// Quads of the force in quanta on the first atom, and of the guard: lane 4 q + k is quad q of terms[k].
  LOCKSTEP_INLINE void force_terms(BitsOf<V> (&terms)[4]) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = math::to_integer(scalar * separation[axis]);
    terms[3] = tag;
    transpose(terms);
  }
};

/// Terms are subtracted from the second atom and added to the first, whose guard must grow too.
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

/// Adds each lane's force to the slot in `first` and takes it from that in `second`.
template <class Real, class Bits>
LOCKSTEP_INLINE void scatter_between(Quad<Real>* sums, const std::uint32_t* first, const std::uint32_t* second,
                                     const Bits (&terms)[4]) {
  LOCKSTEP_UNROLL
  for (int k = 0; k < 4; ++k) {
    for_each_quad(with_guard_negated(terms[k]),
                  [&](std::size_t quad, auto value) LOCKSTEP_LAMBDA { add_quad(sums + first[4 * quad + k], value); });
    for_each_quad(terms[k], [&](std::size_t quad, auto value)
                                LOCKSTEP_LAMBDA { subtract_quad(sums + second[4 * quad + k], value); });
  }
}

/// The separations for a stretch of two lists of slots, measured on the positions.
template <class Real>
class Separations {
  using V = Register<Real>;

 public:
  static constexpr std::size_t kStretch = 8 * kBondsAtOnce;

  LOCKSTEP_INLINE Separations(const Space<Real>& space, const Vec3<double*>& position, const std::uint32_t* first,
                              const std::uint32_t* second, std::size_t count) {
    const auto along = [&](int axis, const std::uint32_t* slots) LOCKSTEP_LAMBDA {
      return generate<Doubles>([&](int lane) LOCKSTEP_LAMBDA { return position[axis][slots[lane]]; });
    };
    for (std::size_t at = 0; at < padded_bonds(count); at += kLanes<Doubles>) {
      const Vec3<Doubles> here{along(0, first + at), along(1, first + at), along(2, first + at)};
      const Vec3<Doubles> there{along(0, second + at), along(1, second + at), along(2, second + at)};
      const auto separation = space.bond_separation(here, there);
      LOCKSTEP_UNROLL
      for (int axis = 0; axis < 3; ++axis) store(values_[axis] + at, separation[axis]);
    }
  }

  LOCKSTEP_INLINE Vec3<V> batch(std::size_t at) const {
    return {load<V>(values_[0] + at), load<V>(values_[1] + at), load<V>(values_[2] + at)};
  }

 private:
  Real values_[3][kStretch];
};

/// A word for each lane of V.
template <class V>
LOCKSTEP_INLINE BitsOf<V> load_widened(const std::uint32_t* words) {
  return math::convert<BitsOf<V>>(load<LanesOf<std::uint32_t, V>>(words));
}

/// What load_potential needs to put its own column in each lane.
template <class V, class Real>
LOCKSTEP_INLINE auto columns_of(const FieldTable<Real>& table, BitsOf<V> column) {
  return [&table, column](int field) LOCKSTEP_LAMBDA {
    return table.columns == 1 ? math::splat<V>(*table.row(field)) : look_up<V>(table, field, column);
  };
}

/// Feeds batches through a FastTally into exact sums.
template <class V>
class BatchTally {
 public:
  LOCKSTEP_INLINE BatchTally(reduce::Accumulator* sums, int energy_channel)
      : sums_(sums), energy_channel_(energy_channel) {}

  template <class... Parts>
  LOCKSTEP_INLINE void add(const Parts&... batch) {
    tally_.add(batch...);
    if (++batches_ % kBatchesPerFlush == 0) flush();
  }

  /// Returns whether every batch so far was summed rightly.
  __attribute__((noinline)) bool flush() {
    holds_ = holds_ && tally_.holds();
    double parts[kInteractionChannels][4 * kLanes<V>];
    std::size_t count[kInteractionChannels] = {};
    tally_.for_each_part(energy_channel_,
                         [&](int channel, double part) LOCKSTEP_LAMBDA { parts[channel][count[channel]++] = part; });
    for (int channel = 0; channel < kInteractionChannels; ++channel)
      accumulate(sums_[channel], parts[channel], count[channel]);
    tally_ = {};
    return holds_;
  }

 private:
  static constexpr int kBatchesPerFlush = 256;  // so many terms within their limit are within that of the total

  FastTally<V> tally_;
  reduce::Accumulator* sums_;
  int energy_channel_;
  std::size_t batches_ = 0;
  bool holds_ = true;
};

}  // namespace
}  // namespace lockstep::cpu
