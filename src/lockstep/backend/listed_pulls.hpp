#pragma once

// The arithmetic of listed links, which every back end shares. `fetch(field)` reads a link's column of its table.

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/backend/wide_terms.hpp"
#include "lockstep/physics/link_styles.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

/// Reads the pieces of curves for one lane.
template <class T, class Real>
struct LanePieces {
  static constexpr int kCubics = kCubicsPerPiece<Real>;

  const Piece<Real>* pieces;

  LOCKSTEP_INLINE Piece<T> operator()(BitsOf<T> number) const { return read_piece<T>(pieces, number); }
};

template <class T>
struct Stretching {
  Interaction<T> interaction;
  bool is_strained;
};

/// A bond whose style is kByParts, evaluated in T.
template <class T, class Real>
LOCKSTEP_ONCE_ON_GPU Stretching<T> stretch_by_parts(const PartTables<Real>& tables, int column, T distance_squared) {
  const FieldTable<Real> table = tables.parts[tables.part_of[column]];
  Stretching<T> stretching{};
  BondSubStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    const auto potential = load_potential<Style, T>(table.template column<T>(column));
    if constexpr (WarnsOfStrain<Style>) stretching.is_strained = potential.is_strained(distance_squared);
    stretching.interaction = evaluate_link(potential, LanePieces<T, Real>{tables.pieces}, distance_squared);
  });
  return stretching;
}

template <class Styles, class T, class Fetch, class Read>
LOCKSTEP_INLINE Bending<T> bend(int style, const Fetch& fetch, const Read& read, const Corner<T>& corner) {
  Bending<T> bending{};
  Styles::visit(style, [&](auto tag) LOCKSTEP_LAMBDA {
    bending =
        evaluate_link(load_potential<typename decltype(tag)::Type, T>(fetch), read, corner.cosine(), corner.gap());
  });
  return bending;
}

/// The pull on the end of the first arm, of an angle whose style is kByParts.
template <class T, class Real>
LOCKSTEP_ONCE_ON_GPU Pull<T> bend_by_parts(const PartTables<Real>& tables, int column, Vec3<T> arm, Vec3<T> other_arm) {
  const FieldTable<Real> table = tables.parts[tables.part_of[column]];
  const Corner<T> corner(arm, other_arm);
  return corner.pull(0, bend<AngleSubStyles>(table.style, table.template column<T>(column),
                                             LanePieces<T, Real>{tables.pieces}, corner));
}

/// The pull on the atom at `here`, evaluated in T.
template <class T, class Real>
LOCKSTEP_INLINE Pull<T> evaluate_pull(const ForceTables<Real>& tables, const ListedPull& listed,
                                      const Vec3<double>& here, const Vec3<double>& partner,
                                      const Vec3<double>& third) {
  const auto column = static_cast<int>(listed.column);
  const Vec3<T> separation = converted<T>(tables.space.bond_separation(here, partner));
  // At the vertex both arms are turned round, which gives the opposite of the force on the end.
  const bool is_end = listed.kind == ListedPull::kAtEnd;
  const Vec3<T> other_arm = converted<T>(tables.space.bond_separation(is_end ? third : here, is_end ? partner : third));
  if (tables.angles.style == kByParts) return bend_by_parts(tables.angle_parts, column, separation, other_arm);
  const Corner<T> corner(separation, other_arm);
  return corner.pull(0,
                     bend<AngleStyles>(tables.angles.style, tables.angles.template column<T>(column), nullptr, corner));
}

/// The positions of a torsion's atoms, in their order.
struct TorsionAtoms {
  /// `position(atom)` takes what the entry holds for the other atoms, and `own` for its own.
  template <class Position>
  LOCKSTEP_INLINE TorsionAtoms(const ListedTorsion& listed, std::uint32_t own, const Position& position)
      : at{position(listed.atom<0>(own)), position(listed.atom<1>(own)), position(listed.atom<2>(own)),
           position(listed.atom<3>(own))} {}

  Vec3<double> at[4];
};

/// The separations of the three pulls of a Twist.
template <class Real>
struct TwistArms {
  LOCKSTEP_INLINE TwistArms(const Space<Real>& space, const TorsionAtoms& atoms)
      : first(space.bond_separation(atoms.at[0], atoms.at[1])),
        axis(space.bond_separation(atoms.at[1], atoms.at[2])),
        last(space.bond_separation(atoms.at[3], atoms.at[2])) {}

  Vec3<Real> first;
  Vec3<Real> axis;
  Vec3<Real> last;
};

template <class T>
struct TorsionPulls {
  Pull<T> outer;
  Pull<T> middle;
};

/// The pulls on the second atom, or `at_last` on the third, evaluated in T. The outer one's opposite acts on the end.
template <class T, class Real>
LOCKSTEP_INLINE TorsionPulls<T> evaluate_torsion(const LinkTables<Real>& tables, const ListedTorsion& listed,
                                                 const TwistArms<Real>& arms, bool at_last) {
  const TorsionTable<Real>& table = tables.torsion_tables[listed.improper()];
  const Twist<T> twist(converted<T>(arms.first), converted<T>(arms.axis), converted<T>(arms.last));
  const Twisting<T> twisting =
      table.form(table.fields.template column<T>(listed.column()), twist.cosine(), twist.sine());
  return {twist.outer_pull(at_last, twisting).seen_by(true), twist.middle_pull(twisting).seen_by(at_last)};
}

}  // namespace lockstep
