#pragma once

// One layer over a short stretch of pairs. Only this is compiled for each style.

#include "lockstep/backend/cpu/batches.hpp"
#include "lockstep/backend/cpu/piece_reader.hpp"

namespace lockstep::cpu {
namespace {

template <class Real>
struct PairStretch {
  using V = Register<Real>;
  static constexpr std::size_t kMostBatches = 32;

  std::size_t count;
  Vec3<V> separation[kMostBatches];
  V distance_squared[kMostBatches];
  BitsOf<V> column[kMostBatches];  ///< with the sign bit set for padding

  // Of the layer in hand. What it reads of PairTraits is in `first` and `second`.
  V first[kMostBatches];
  V second[kMostBatches];
  V force_over_distance[kMostBatches];
  V energy[kMostBatches];

  LOCKSTEP_INLINE Batch<V> batch(std::size_t at) const {
    return {separation[at], distance_squared[at], {force_over_distance[at], energy[at]}};
  }
};

/// The number of each lane's atom in an array by slot. `offset(lane)` is that of a PairList.
template <class V, class Real, class Offset>
LOCKSTEP_INLINE V gather_numbers(const Real* numbers, const Offset& offset) {
  static_assert(sizeof(Real) == 2 * kOffsetPerSlot<Real>);
  const auto* const halves = reinterpret_cast<const std::uint16_t*>(numbers);
  return generate<V>([&](int lane) LOCKSTEP_LAMBDA { return load<Real>(halves + offset(lane)); });
}

/// Philox multiplies in 64-bit lanes, so narrow ones take turns.
template <class Bits, class Real>
LOCKSTEP_INLINE Bits draw_words(const Bath<Real>& bath, Bits low, Bits high) {
  if constexpr (sizeof(Real) == sizeof(double)) {
    return bath.word(low, high);
  } else {
    using Wide = Vector<std::uint64_t, kLanes<Bits> / 2>;
    const Wide even = bath.word(math::bit_cast<Wide>(low), math::bit_cast<Wide>(high));
    const Wide odd = bath.word(math::bit_cast<Wide>(low) >> 32, math::bit_cast<Wide>(high) >> 32);
    return shuffle_quads<0, 5, 2, 7>(math::bit_cast<Bits>(even), math::bit_cast<Bits>(odd << 32));
  }
}

/// `ends.owner(at, lane)` and `ends.partner(at, lane)` give the offsets of a pair's atoms.
template <class Real, class Ends>
__attribute__((noinline)) void gather_traits(const PairLayers<Real>& layers, const PairLayer& layer, const Ends ends,
                                             PairStretch<Real>& stretch) {
  using V = Register<Real>;
  using Bits = BitsOf<V>;
  const std::size_t count = stretch.count;
  if (layer.form == PairForm::coulomb || layer.form == PairForm::eam) {
    const Real* const numbers = layers.numbers_for(layer.form);
    for (std::size_t at = 0; at < count; ++at) {
      stretch.first[at] = gather_numbers<V>(numbers, [&](int lane) LOCKSTEP_LAMBDA { return ends.owner(at, lane); });
      stretch.second[at] = gather_numbers<V>(numbers, [&](int lane) LOCKSTEP_LAMBDA { return ends.partner(at, lane); });
    }
  }
  if (layer.form != PairForm::dpd) return;
  const Bath<Real> bath = layers.baths[layer.detail];
  const Motion<Real>* const motions = layers.motions;
  Bits ids[PairStretch<Real>::kMostBatches][2];
  for (std::size_t at = 0; at < count; ++at) {
    V here[4];
    V there[4];
    gather_components([&](int lane) LOCKSTEP_LAMBDA { return at_offset(motions, ends.owner(at, lane)); }, here);
    gather_components([&](int lane) LOCKSTEP_LAMBDA { return at_offset(motions, ends.partner(at, lane)); }, there);
    stretch.first[at] =
        bath.parting(stretch.separation[at], Vec3<V>{here[0], here[1], here[2]}, Vec3<V>{there[0], there[1], there[2]});
    ids[at][0] = math::bit_cast<Bits>(here[3]);
    ids[at][1] = math::bit_cast<Bits>(there[3]);
  }
  const auto draw = [&](Bits low, Bits high) LOCKSTEP_LAMBDA { return draw_words(bath, low, high); };
  for (std::size_t at = 0; at < count; ++at) stretch.second[at] = bath.template noise<V>(ids[at][0], ids[at][1], draw);
}

/// Calls work(at, potential, within, distance squared) for each batch. Beyond the cutoff, that distance is the cutoff:
/// far out an exponential would give denormals, which are slow, and a curve would have no piece.
template <class Style, class Real, class Work>
LOCKSTEP_INLINE void for_each_potential(const FieldTable<Real>& whole, const PairLayer layer,
                                        const PairStretch<Real>& stretch, const Work& work) {
  using V = Register<Real>;
  using Bits = BitsOf<V>;
  const FieldTable<Real> table{layer.style, whole.columns, whole.stride, whole.row(layer.first_row)};
  const auto common = load_truncated<Style, V>(table.template column<V>(0));
  for (std::size_t at = 0, count = stretch.count; at < count; ++at) {
    const Bits padding = stretch.column[at] & kSpareMark<Real>;
    auto potential = common;
    if (!layer.is_uniform) {
      const Bits column = stretch.column[at] ^ padding;
      potential = load_truncated<Style, V>([&](int field) LOCKSTEP_LAMBDA { return look_up<V>(table, field, column); });
    }
    const V distance_squared = stretch.distance_squared[at];
    const auto within = distance_squared < math::bit_cast<V>(math::bit_cast<Bits>(potential.cutoff_squared) | padding);
    work(at, potential, within, within ? distance_squared : potential.cutoff_squared);
  }
}

template <class Real>
struct LanePieces {
  using V = Register<Real>;

  const Piece<Real>* pieces;

  LOCKSTEP_INLINE Piece<V> operator()(BitsOf<V> number) const { return read_pieces<V>(pieces, number); }
};

template <class Real, class Style, bool WithEnergy>
__attribute__((noinline)) void evaluate_style(const ForceTables<Real>& tables, const PairLayer layer,
                                              PairStretch<Real>& stretch) {
  using V = Register<Real>;
  const LanePieces<Real> pieces{tables.layers.pieces};
  const auto evaluate = [&](std::size_t at, const auto& potential, auto within, V distance_squared) LOCKSTEP_LAMBDA {
    PairContext<V, Real, LanePieces<Real>> context{{}, layer.detail, pieces};
    if constexpr (kFormOf<Style> == PairForm::dpd) {
      context.parting = stretch.first[at];
      context.noise = stretch.second[at];
    } else if constexpr (kFormOf<Style> == PairForm::coulomb || kFormOf<Style> == PairForm::eam) {
      context.here = stretch.first[at];
      context.there = stretch.second[at];
    }
    const Interaction<V> interaction = potential(distance_squared, context);
    stretch.force_over_distance[at] = within ? interaction.force_over_distance : V{};
    if constexpr (WithEnergy) stretch.energy[at] = within ? interaction.energy : V{};
  };
  for_each_potential<Style>(tables.pairs, layer, stretch, evaluate);
}

/// Only where the energy is a curve of its own does leaving it out pay for a second copy of the loop.
template <class Style>
inline constexpr bool kHasCostlyEnergy = kFormOf<Style> == PairForm::table || kFormOf<Style> == PairForm::formula;

/// The stretch must have the layer's traits.
template <class Real>
__attribute__((noinline)) void evaluate_stretch(const ForceTables<Real>& tables, const PairLayer& layer,
                                                bool with_energy, PairStretch<Real>& stretch) {
  PairStyles::visit(layer.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    if (with_energy) return evaluate_style<Real, Style, true>(tables, layer, stretch);
    evaluate_style<Real, Style, !kHasCostlyEnergy<Style>>(tables, layer, stretch);
  });
}

}  // namespace
}  // namespace lockstep::cpu
