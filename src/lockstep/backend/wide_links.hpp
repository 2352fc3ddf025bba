#pragma once

// The wide path's terms for the links of one atom.

#include "lockstep/backend/listed_pulls.hpp"
#include "lockstep/backend/wide_terms.hpp"

namespace lockstep::wide {

template <class T, class Real>
LOCKSTEP_INLINE bool evaluate_by_parts(const PartTables<Real>& tables, int column, const Vec3<Real>& separation,
                                       WideTerms& terms) {
  const auto potential = [&](T distance_squared) LOCKSTEP_LAMBDA {
    const Stretching<T> stretching = stretch_by_parts(tables, column, distance_squared);
    terms.is_strained = stretching.is_strained;
    return stretching.interaction;
  };
  return evaluate<T>(potential, separation, terms);
}

template <class Real>
LOCKSTEP_INLINE WideTerms bond_terms(const LinkTables<Real>& tables, int column, const Vec3<Real>& separation) {
  const FieldTable<Real>& table = tables.bonds;
  WideTerms terms{};
  if constexpr (!kAreLinksLean) {
    if (table.style == kByParts && !evaluate_by_parts<Real>(tables.bond_parts, column, separation, terms))
      evaluate_by_parts<double>(tables.bond_parts, column, separation, terms);
  }
  BondStyles::visit(table.style, [&](auto tag) LOCKSTEP_LAMBDA {
    using Style = typename decltype(tag)::Type;
    const auto potential = load_potential<Style, Real>(table.template column<Real>(column));
    if constexpr (WarnsOfStrain<Style>) terms.is_strained = potential.is_strained(math::norm_squared(separation));
    if (!evaluate<Real>(potential, separation, terms)) {
      evaluate<double>(load_potential<Style, double>(table.template column<double>(column)), separation, terms);
    }
  });
  return terms;
}

template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_bond(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  const std::uint32_t index = atoms.index(slot);
  const Vec3<double> here = atoms.position(slot);
  for (std::uint32_t at = tables.bonded.first(index); at < tables.bonded.end(index); ++at) {
    const Vec3<double> there = atoms.position(atoms.slot_of(tables.bonded.partner[at]));
    const Vec3<Real> separation = tables.space.bond_separation(here, there);
    take(bond_terms<Real>(tables, static_cast<int>(tables.bond_type[at]), separation));
  }
}

template <class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms pull_terms(const ForceTables<Real>& tables, const ListedPull& listed,
                                          const Vec3<double>& here, const Vec3<double>& partner,
                                          const Vec3<double>& third) {
  const Pull<Real> pull = evaluate_pull<Real>(tables, listed, here, partner, third);
  WideTerms terms{};
  keep(pull, terms);
  if constexpr (sizeof(Real) < sizeof(double)) {
    if (overflows(pull)) keep(evaluate_pull<double>(tables, listed, here, partner, third), terms);
  }
  return terms;
}

template <class View>
LOCKSTEP_INLINE TorsionAtoms torsion_atoms(const View& atoms, std::uint32_t index, const ListedTorsion& listed) {
  return {listed, index, [&](std::uint32_t atom) LOCKSTEP_LAMBDA { return atoms.position(atoms.slot_of(atom)); }};
}

/// Of the middle pull or the outer one, on the atom at a place in the entry's torsion.
template <class Real>
LOCKSTEP_ONCE_ON_GPU WideTerms torsion_terms(const ForceTables<Real>& tables, const ListedTorsion& listed,
                                             const TorsionAtoms& atoms, int place, bool is_middle) {
  const TwistArms<Real> arms(tables.space, atoms);
  const auto chosen = [&](const auto& pulls) LOCKSTEP_LAMBDA {
    return is_middle ? pulls.middle : pulls.outer.seen_by(ListedTorsion::is_end(place));
  };
  const Pull<Real> pull = chosen(evaluate_torsion<Real, Real>(tables, listed, arms, place >= 2));
  WideTerms terms{};
  keep(pull, terms);
  if constexpr (sizeof(Real) < sizeof(double)) {
    if (overflows(pull)) keep(chosen(evaluate_torsion<double, Real>(tables, listed, arms, place >= 2)), terms);
  }
  return terms;
}

/// Calls take(energy channel, terms).
template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_link(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  for_each_bond(tables, atoms, slot, [&](const WideTerms& terms) LOCKSTEP_LAMBDA { take(kBondEnergy, terms); });
  if constexpr (!kAreLinksLean) {
    const std::uint32_t index = atoms.index(slot);
    for (std::uint32_t at = tables.arms.first(index); at < tables.arms.end(index); ++at) {
      const ListedPull listed = tables.arms.pull[at];
      take(kAngleEnergy, pull_terms(tables, listed, atoms.position(slot), atoms.position(atoms.slot_of(listed.partner)),
                                    atoms.position(atoms.slot_of(listed.third))));
    }
    // Each entry has two turns, for its outer pull and its middle one. An end has no part in the middle one.
    for (std::uint32_t turn = 2 * tables.torsions.first(index); turn < 2 * tables.torsions.end(index); ++turn) {
      const ListedTorsion listed = tables.torsions.torsion[turn / 2];
      if (turn % 2 == 1 && ListedTorsion::is_end(listed.place())) continue;
      take(kDihedralEnergy + listed.improper(),
           torsion_terms(tables, listed, torsion_atoms(atoms, index, listed), listed.place(), turn % 2 == 1));
    }
  }
}

}  // namespace lockstep::wide
