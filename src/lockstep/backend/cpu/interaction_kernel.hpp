#pragma once

// The loops over a part's pairs, for forces and for energies.
//
// Atoms are loaded as quads and transposed, so every lane holds a pair from the list. Against clusters of consecutive
// atoms that costs shuffles, but three to five times fewer lanes are wasted on atoms beyond the cutoff.

#include "lockstep/backend/cpu/batches.hpp"
#include "lockstep/backend/cpu/link_kernels.hpp"
#include "lockstep/backend/cpu/weighted_kernel.hpp"

namespace lockstep::cpu {
namespace {

/// Reads a block of a list as one stream for each quad of a register. The streams lie far enough apart that they seldom
/// add to the same sums, and near enough to share their rows of cells in the cache.
template <class Real>
struct Streams {
  static constexpr std::size_t kBlock = 8200;  // not a power of two, which would put the streams in one cache set
  static_assert(kBlock % kGroupsAtOnce == 0);

  LOCKSTEP_INLINE Streams(const PairList& list, std::size_t first)
      : owners(list.owner + first),
        partners(list.partner + 4 * first),
        length((list.groups - first < kBlock ? list.groups - first : kBlock) / kQuads<Register<Real>>) {}

  LOCKSTEP_INLINE std::uint32_t owner(std::size_t at, int stream) const { return owners[stream * length + at]; }
  LOCKSTEP_INLINE std::uint32_t partner(std::size_t at, int stream, int k) const {
    return partners[4 * (stream * length + at) + k];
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
  LOCKSTEP_INLINE explicit PairEvaluator(const Arrays<Real>& arrays)
      : space_(arrays.tables.space),
        table_(arrays.tables.pairs),
        points_(arrays.point),
        first_potential_(load_truncated<Style, V>(table_.template column<V>(0))),
        owner_factor_(
            generate<Bits>([&](int lane) LOCKSTEP_LAMBDA { return lane % 4 == 3 ? -arrays.tables.atom_types : 1; })) {}

  /// Sets the batch's geometry. Returns each pair's column, with the sign bit set for padding.
  LOCKSTEP_INLINE Bits measure(const Streams<Real>& streams, std::size_t group, Batch<V>& batch) const {
    Bits difference[4];
    Bits owner =
        load_quads<Bits>([&](int stream) LOCKSTEP_LAMBDA { return at_offset(points_, streams.owner(group, stream)); });
    if constexpr (!OneType) owner *= owner_factor_;
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) {
      difference[k] = owner - load_quads<Bits>([&](int stream) LOCKSTEP_LAMBDA {
                        return at_offset(points_, streams.partner(group, stream, k));
                      });
    }
    transpose(difference);
    batch.separation = space_.pair_separation(Vec3<Bits>{difference[0], difference[1], difference[2]});
    batch.distance_squared = math::norm_squared(batch.separation);
    return difference[3];
  }

  LOCKSTEP_INLINE void evaluate(Bits column, Batch<V>& batch) const {
    auto potential = first_potential_;
    Bits padding = column;
    if constexpr (!OneType) {
      padding &= kSpareMark<Real>;
      if (kIsLean<Style> || table_.columns > 1) {
        potential = load_truncated<Style, V>(
            [&](int field) LOCKSTEP_LAMBDA { return look_up<V>(table_, field, column ^ padding); });
      }
    }
    const auto within =
        batch.distance_squared < math::bit_cast<V>(math::bit_cast<Bits>(potential.cutoff_squared) | padding);
    // Far beyond the cutoff an exponential would give denormals, which are slow.
    const Interaction<V> interaction = potential(
        kIsLean<Style> ? batch.distance_squared : (within ? batch.distance_squared : potential.cutoff_squared));
    batch.interaction = {within ? interaction.force_over_distance : V{}, within ? interaction.energy : V{}};
  }

 private:
  const Space<Real> space_;
  const FieldTable<Real> table_;
  const Quad<Real>* const points_;
  const typename Truncated<Style>::template Potential<V> first_potential_;
  const Bits owner_factor_;
};

/// Gathering, arithmetic and scattering take turns over short stretches of the list. In one loop they would form a
/// chain of dependent instructions longer than the processor can look ahead.
template <class Real, class Style, bool OneType>
__attribute__((noinline)) void add_pair_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  using V = Register<Real>;
  using Bits = BitsOf<V>;
  const PairList list = part.pairs;
  Streams<Real> streams(list, 0);
  const PairEvaluator<Real, Style, OneType> evaluator(arrays);
  Quad<Real>* const sums = part.sums;

  const auto measure = [&](std::size_t group, Staged<V>& staged) LOCKSTEP_LAMBDA {
    Batch<V> batch;
    staged.tag = evaluator.measure(streams, group, batch);
    for (int axis = 0; axis < 3; ++axis) staged.separation[axis] = batch.separation[axis];
    staged.scalar = batch.distance_squared;
  };
  const auto evaluate = [&](Staged<V>& staged) LOCKSTEP_LAMBDA {
    Batch<V> batch;
    batch.distance_squared = staged.scalar;
    evaluator.evaluate(staged.tag, batch);
    staged.keep_force(batch);
  };
  const auto scatter = [&](std::size_t group, const Staged<V>& staged) LOCKSTEP_LAMBDA {
    Bits terms[4];
    staged.force_terms(terms);
    const Bits on_owner = with_guard_negated((terms[0] + terms[1]) + (terms[2] + terms[3]));
    LOCKSTEP_UNROLL
    for (int k = 0; k < 4; ++k) {
      for_each_quad(terms[k], [&](int stream, auto quad) LOCKSTEP_LAMBDA {
        subtract_quad(at_offset(sums, streams.partner(group, stream, k)), quad);
      });
    }
    for_each_quad(on_owner, [&](int stream, auto quad)
                                LOCKSTEP_LAMBDA { add_quad(at_offset(sums, streams.owner(group, stream)), quad); });
  };

  constexpr std::size_t kStretch = 32;
  Staged<V> staged[kStretch];
  for (std::size_t block = 0; block < list.groups; block += streams.kBlock) {
    streams = {list, block};
    for (std::size_t first = 0; first < streams.length; first += kStretch) {
      const std::size_t count = streams.length - first < kStretch ? streams.length - first : kStretch;
      for (std::size_t at = 0; at < count; ++at) measure(first + at, staged[at]);
      for (std::size_t at = 0; at < count; ++at) evaluate(staged[at]);
      for (std::size_t at = 0; at < count; ++at) scatter(first + at, staged[at]);
    }
  }
}

template <class Real>
bool add_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  PairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    if (kIsLean<Style> && arrays.tables.atom_types == 1) {
      add_pair_forces<Real, Style, kIsLean<Style>>(arrays, part);
    } else {
      add_pair_forces<Real, Style, false>(arrays, part);
    }
  });
  if (part.weighted_pairs.count > 0) add_weighted_forces(arrays, part);
  return LOCKSTEP_LINK_KERNELS.of<Real>().add_forces(arrays, part);
}

template <class Real>
bool tally_interactions(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  BatchTally<V> pairs(sums, kPairEnergy);
  PairStyles::visit(arrays.tables.pairs.style, [&](auto tag) LOCKSTEP_LAMBDA {
    const PairEvaluator<Real, typename decltype(tag)::Type, false> evaluator(arrays);
    for (std::size_t block = 0; block < part.pairs.groups; block += Streams<Real>::kBlock) {
      const Streams<Real> streams(part.pairs, block);
      for (std::size_t at = 0; at < streams.length; ++at) {
        Batch<V> batch;
        evaluator.evaluate(evaluator.measure(streams, at, batch), batch);
        pairs.add(batch.separation, batch.distance_squared, batch.interaction);
      }
    }
  });
  return pairs.flush() && (part.weighted_pairs.count == 0 || tally_weighted(arrays, part, sums)) &&
         LOCKSTEP_LINK_KERNELS.of<Real>().tally(arrays, part, sums);
}

}  // namespace
}  // namespace lockstep::cpu
