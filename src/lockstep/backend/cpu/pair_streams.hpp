#pragma once

// Reading a part's list of pairs, and adding their forces to its sums.
//
// Atoms are loaded as quads and transposed, so every lane holds a pair from the list. Against clusters of consecutive
// atoms that costs shuffles, but three to five times fewer lanes are wasted on atoms beyond the cutoff.

#include "lockstep/backend/cpu/batches.hpp"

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

template <class Real, bool OneType>
class PairMeasurer {
  using V = Register<Real>;
  using Bits = BitsOf<V>;

 public:
  LOCKSTEP_INLINE explicit PairMeasurer(const Arrays<Real>& arrays)
      : space_(arrays.tables.space), points_(arrays.point), owner_factor_(generate<Bits>([&](int lane) LOCKSTEP_LAMBDA {
          return lane % 4 == 3 ? -arrays.tables.atom_types : 1;
        })) {}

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

 private:
  const Space<Real> space_;
  const Quad<Real>* const points_;
  const Bits owner_factor_;
};

/// Adds the terms of Staged::force_terms to the owners of a group, and takes them from the partners unless
/// those are ghosts, whose sums nobody reads.
template <class Real, class Bits>
LOCKSTEP_INLINE void scatter_group(Quad<Real>* sums, const Streams<Real>& streams, std::size_t group,
                                   const Bits (&terms)[4], bool are_ghosts) {
  const Bits on_owner = with_guard_negated((terms[0] + terms[1]) + (terms[2] + terms[3]));
  LOCKSTEP_UNROLL
  for (int k = 0; k < 4; ++k) {
    if (are_ghosts) break;
    for_each_quad(terms[k], [&](int stream, auto quad) LOCKSTEP_LAMBDA {
      subtract_quad(at_offset(sums, streams.partner(group, stream, k)), quad);
    });
  }
  for_each_quad(on_owner, [&](int stream, auto quad)
                              LOCKSTEP_LAMBDA { add_quad(at_offset(sums, streams.owner(group, stream)), quad); });
}

}  // namespace
}  // namespace lockstep::cpu
