// Compiled once for each instruction set, with LOCKSTEP_LINK_KERNELS naming the result.

#include "lockstep/backend/cpu/bond_kernel.hpp"
#include "lockstep/backend/cpu/link_kernels.hpp"
#include "lockstep/backend/cpu/pull_kernel.hpp"
#include "lockstep/backend/listed_pulls.hpp"

namespace lockstep::cpu {
namespace {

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

template <class Real>
bool add_link_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  for_each_arm(arrays, part.angles, scattering_to(part.sums));
  bool is_strained = false;
  BondStyles::visit(arrays.tables.bonds.style, [&](auto tag) LOCKSTEP_LAMBDA {
    is_strained = add_bond_forces<Real, typename decltype(tag)::Type>(arrays, part);
  });
  return is_strained;
}

template <class Real>
bool tally_links(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  BatchTally<V> bonds(sums, kBondEnergy);
  BondStyles::visit(arrays.tables.bonds.style, [&](auto tag) LOCKSTEP_LAMBDA {
    BondEvaluator<Real, typename decltype(tag)::Type> evaluator(arrays, part.bonds);
    for (std::size_t first = 0; first < part.bonds.count; first += evaluator.kStretch) {
      evaluator.evaluate(first, [&](const Batch<V>& batch) LOCKSTEP_LAMBDA {
        bonds.add(batch.separation, batch.distance_squared, batch.interaction);
      });
    }
  });
  BatchTally<V> angles(sums, kAngleEnergy);
  for_each_arm(arrays, part.angles, adding_to(angles));
  return bonds.flush() && angles.flush();
}

}  // namespace

const LinkKernelSet LOCKSTEP_LINK_KERNELS{{add_link_forces<float>, tally_links<float>},
                                          {add_link_forces<double>, tally_links<double>}};

}  // namespace lockstep::cpu
