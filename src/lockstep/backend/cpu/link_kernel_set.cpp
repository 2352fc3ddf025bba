// Compiled once for each instruction set, with LOCKSTEP_LINK_KERNELS naming the result.

#include "lockstep/backend/cpu/bond_kernel.hpp"
#include "lockstep/backend/cpu/link_kernels.hpp"
#include "lockstep/backend/cpu/pull_kernel.hpp"
#include "lockstep/backend/listed_pulls.hpp"

namespace lockstep::cpu {
namespace {

/// Calls visit(table, list) for each sub-style that has links, or for the one style.
template <class Real, class List, class Visit>
LOCKSTEP_INLINE void for_each_sub_style(const FieldTable<Real>& whole, const PartTables<Real>& parts, const List* lists,
                                        const Visit& visit) {
  const bool is_whole = whole.style != kByParts;
  for (int part = 0; part < (is_whole ? 1 : parts.count); ++part) {
    if (lists[part].count > 0) visit(is_whole ? whole : parts.parts[part], lists[part]);
  }
}

/// Calls take(pull, first slots, second slots) for each batch of each arm.
template <class Real, class Take>
__attribute__((noinline)) void for_each_arm(const Arrays<Real>& arrays, const FieldTable<Real> table,
                                            const PullList list, const Take take) {
  using V = Register<Real>;
  const Space<Real> space = arrays.tables.space;
  const VectorPieces<Real> read{arrays.tables.angle_parts.pieces};
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    const Separations<Real> one_arm(space, arrays.position, list.partner + first, list.owner + first, count);
    const Separations<Real> other_arm(space, arrays.position, list.third + first, list.owner + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      const std::size_t angle = first + at;
      const Corner<V> corner(one_arm.batch(at), other_arm.batch(at));
      const Bending<V> bending =
          bend<AngleSubStyles>(table.style, columns_of<V>(table, load_widened<V>(list.column + angle)), read, corner);
      take(first_lanes(corner.pull(0, bending), count - at), list.partner + angle, list.owner + angle);
      take(first_lanes(corner.pull(1, bending), count - at), list.third + angle, list.owner + angle);
    }
  });
}

/// Likewise, for the three pulls of dihedrals or impropers.
template <class Real, class Take>
__attribute__((noinline)) void for_each_twist(const Arrays<Real>& arrays, const TorsionTable<Real> table,
                                              const TorsionList list, const Take take) {
  using V = Register<Real>;
  const Space<Real> space = arrays.tables.space;
  for_each_stretch<Real>(list, [&](std::size_t first, std::size_t count) LOCKSTEP_LAMBDA {
    const Separations<Real> first_arm(space, arrays.position, list.atom[0] + first, list.atom[1] + first, count);
    const Separations<Real> axis(space, arrays.position, list.atom[1] + first, list.atom[2] + first, count);
    const Separations<Real> last_arm(space, arrays.position, list.atom[3] + first, list.atom[2] + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      const std::size_t link = first + at;
      const Twist<V> twist(first_arm.batch(at), axis.batch(at), last_arm.batch(at));
      const Twisting<V> twisting =
          table.form(columns_of<V>(table.fields, load_widened<V>(list.column + link)), twist.cosine(), twist.sine());
      take(first_lanes(twist.outer_pull(false, twisting), count - at), list.atom[0] + link, list.atom[1] + link);
      take(first_lanes(twist.middle_pull(twisting), count - at), list.atom[1] + link, list.atom[2] + link);
      take(first_lanes(twist.outer_pull(true, twisting), count - at), list.atom[3] + link, list.atom[2] + link);
    }
  });
}

template <class Real>
bool add_link_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  const LinkTables<Real>& tables = arrays.tables;
  for_each_sub_style(tables.angles, tables.angle_parts, part.angles,
                     [&](const FieldTable<Real>& table, const PullList& list)
                         LOCKSTEP_LAMBDA { for_each_arm(arrays, table, list, scattering_to(part.sums)); });
  for (int kind = 0; kind < 2; ++kind) {
    if (part.torsions[kind].count > 0)
      for_each_twist(arrays, tables.torsion_tables[kind], part.torsions[kind], scattering_to(part.sums));
  }
  bool is_strained = false;
  for_each_sub_style(tables.bonds, tables.bond_parts, part.bonds,
                     [&](const FieldTable<Real>& table, const BondList& list) LOCKSTEP_LAMBDA {
                       BondSubStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
                         is_strained |=
                             add_bond_forces<Real, typename decltype(tag)::Type>(arrays, table, list, part.sums);
                       });
                     });
  return is_strained;
}

template <class Real>
bool tally_links(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  const LinkTables<Real>& tables = arrays.tables;
  bool holds = true;
  for_each_sub_style(tables.bonds, tables.bond_parts, part.bonds,
                     [&](const FieldTable<Real>& table, const BondList& list) LOCKSTEP_LAMBDA {
                       BatchTally<V> bonds(sums, kBondEnergy);
                       BondSubStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
                         BondEvaluator<Real, typename decltype(tag)::Type> evaluator(arrays, table, list);
                         for (std::size_t first = 0; first < list.count; first += evaluator.kStretch) {
                           evaluator.evaluate(first, [&](const Batch<V>& batch) LOCKSTEP_LAMBDA {
                             bonds.add(batch.separation, batch.distance_squared, batch.interaction);
                           });
                         }
                       });
                       holds &= bonds.flush();
                     });
  for_each_sub_style(tables.angles, tables.angle_parts, part.angles,
                     [&](const FieldTable<Real>& table, const PullList& list) LOCKSTEP_LAMBDA {
                       BatchTally<V> angles(sums, kAngleEnergy);
                       for_each_arm(arrays, table, list, adding_to(angles));
                       holds &= angles.flush();
                     });
  for (int kind = 0; kind < 2; ++kind) {
    if (part.torsions[kind].count == 0) continue;
    BatchTally<V> torsions(sums, kDihedralEnergy + kind);
    for_each_twist(arrays, tables.torsion_tables[kind], part.torsions[kind], adding_to(torsions));
    holds &= torsions.flush();
  }
  return holds;
}

}  // namespace

const LinkKernelSet LOCKSTEP_LINK_KERNELS{{add_link_forces<float>, tally_links<float>},
                                          {add_link_forces<double>, tally_links<double>}};

}  // namespace lockstep::cpu
