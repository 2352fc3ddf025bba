#pragma once

// What the loops over pulls share. They hand each batch to a take(pull, first slots, second slots).

#include "lockstep/backend/cpu/batches.hpp"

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
template <class Real, class List, class Work>
LOCKSTEP_INLINE void for_each_stretch(const List& list, const Work& work) {
  constexpr std::size_t kStretch = Separations<Real>::kStretch;
  for (std::size_t first = 0; first < list.count; first += kStretch)
    work(first, list.count - first < kStretch ? list.count - first : kStretch);
}

template <class Real>
LOCKSTEP_INLINE auto scattering_to(Quad<Real>* sums) {
  using V = Register<Real>;
  return [sums](const Pull<V>& pull, const std::uint32_t* first, const std::uint32_t* second) LOCKSTEP_LAMBDA {
    BitsOf<V> terms[4] = {math::to_integer(pull.force[0]), math::to_integer(pull.force[1]),
                          math::to_integer(pull.force[2]),
                          guard_of(pull.force_bound(), math::splat<V>(kGuardPerForce<Real>))};
    transpose(terms);
    scatter_between(sums, first, second, terms);
  };
}

template <class V>
LOCKSTEP_INLINE auto adding_to(BatchTally<V>& tally) {
  return [&tally](const Pull<V>& pull, const std::uint32_t* /*first*/, const std::uint32_t* /*second*/)
             LOCKSTEP_LAMBDA { tally.add(pull); };
}

}  // namespace
}  // namespace lockstep::cpu
