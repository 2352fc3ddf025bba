#pragma once

// The loops over a part's angles and weighted pairs.

#include "lockstep/backend/cpu/batches.hpp"
#include "lockstep/backend/listed_pulls.hpp"

namespace lockstep::cpu {
namespace {

/// Leaves the first `count` lanes, and gives the others neither force nor energy.
template <class V>
LOCKSTEP_INLINE Pull<V> first_lanes(Pull<V> pull, std::size_t count) {
  if (count >= kLanes<V>) return pull;
  const auto is_real = lane_numbers<V>() < static_cast<ElementOf<V>>(count);
  LOCKSTEP_UNROLL
  for (int axis = 0; axis < 3; ++axis) pull.force[axis] = is_real ? pull.force[axis] : V{};
  pull.energy = is_real ? pull.energy : V{};
  return pull;
}

/// Calls work(first, count) for each stretch of a list.
template <class Real, class Work>
LOCKSTEP_INLINE void for_each_stretch(const PullList& list, const Work& work) {
  constexpr std::size_t kStretch = Separations<Real>::kStretch;
  for (std::size_t first = 0; first < list.count; first += kStretch)
    work(first, list.count - first < kStretch ? list.count - first : kStretch);
}

/// Calls take(pull, first slots, second slots) for each batch of each arm.
template <class Real, class Take>
LOCKSTEP_INLINE void for_each_arm(const Arrays<Real>& arrays, const PullList list, const Take& take) {
  using V = Register<Real>;
  const Space<Real> space = arrays.tables.space;
  const FieldTable<Real> table = arrays.tables.angles;
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    const Separations<Real> one_arm(space, arrays.position, list.partner + first, list.owner + first, count);
    const Separations<Real> other_arm(space, arrays.position, list.third + first, list.owner + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      const std::size_t angle = first + at;
      const Corner<V> corner(one_arm.batch(at), other_arm.batch(at));
      const Bending<V> bending = bend(table.style, columns_of<V>(table, load_widened<V>(list.column + angle)), corner);
      take(first_lanes(corner.pull(0, bending), count - at), list.partner + angle, list.owner + angle);
      take(first_lanes(corner.pull(1, bending), count - at), list.third + angle, list.owner + angle);
    }
  });
}

/// Likewise.
template <class Real, class Take>
LOCKSTEP_INLINE void for_each_weighted_pair(const Arrays<Real>& arrays, const PullList list, const Take& take) {
  using V = Register<Real>;
  const Space<Real> space = arrays.tables.space;
  const FieldTable<Real> table = arrays.tables.pairs;
  const auto weight_of = [&](int level)
                             LOCKSTEP_LAMBDA { return math::splat<V>(arrays.tables.special_weights[level]); };
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    const Separations<Real> separations(space, arrays.position, list.owner + first, list.partner + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      const std::size_t pair = first + at;
      const BitsOf<V> level = load_widened<V>(list.kind + pair) - std::uint32_t{ListedPull::kWeighted};
      const V weight = level == 0 ? weight_of(0) : (level == 1 ? weight_of(1) : weight_of(2));
      const Pull<V> pull = weighted_pull(table.style, columns_of<V>(table, load_widened<V>(list.column + pair)), weight,
                                         separations.batch(at));
      take(first_lanes(pull, count - at), list.owner + pair, list.partner + pair);
    }
  });
}

template <class Real>
__attribute__((noinline)) void add_pull_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  using V = Register<Real>;
  Quad<Real>* const sums = part.sums;
  const auto scatter = [&](const Pull<V>& pull, const std::uint32_t* first, const std::uint32_t* second)
                           LOCKSTEP_LAMBDA {
                             BitsOf<V> terms[4] = {math::to_integer(pull.force[0]), math::to_integer(pull.force[1]),
                                                   math::to_integer(pull.force[2]),
                                                   guard_of(pull.force_bound(), math::splat<V>(kGuardPerForce<Real>))};
                             transpose(terms);
                             scatter_between(sums, first, second, terms);
                           };
  for_each_arm(arrays, part.angles, scatter);
  for_each_weighted_pair(arrays, part.weighted_pairs, scatter);
}

/// Returns false if the wide path is needed.
template <class Real>
__attribute__((noinline)) bool tally_pulls(const Arrays<Real>& arrays, const Part<Real>& part,
                                           reduce::Accumulator* sums) {
  using V = Register<Real>;
  const auto adding_to = [](BatchTally<V>& tally) LOCKSTEP_LAMBDA {
    return [&tally](const Pull<V>& pull, const std::uint32_t* /*first*/, const std::uint32_t* /*second*/)
               LOCKSTEP_LAMBDA { tally.add(pull); };
  };
  BatchTally<V> angles(sums, kAngleEnergy);
  for_each_arm(arrays, part.angles, adding_to(angles));
  BatchTally<V> pairs(sums, kPairEnergy);
  for_each_weighted_pair(arrays, part.weighted_pairs, adding_to(pairs));
  return angles.flush() && pairs.flush();
}

}  // namespace
}  // namespace lockstep::cpu
