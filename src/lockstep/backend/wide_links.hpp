#pragma once

// The wide path's terms for the links of one atom.

#include "lockstep/backend/listed_pulls.hpp"
#include "lockstep/backend/wide_terms.hpp"

namespace lockstep::wide {

template <class Real>
LOCKSTEP_INLINE WideTerms bond_terms(const FieldTable<Real>& table, int column, const Vec3<Real>& separation) {
  WideTerms terms{};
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
    take(bond_terms(tables.bonds, static_cast<int>(tables.bond_type[at]), separation));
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

/// Calls take(energy channel, terms).
template <class Real, class View, class Take>
LOCKSTEP_INLINE void for_each_link(const ForceTables<Real>& tables, const View& atoms, std::uint32_t slot, Take take) {
  for_each_bond(tables, atoms, slot, [&](const WideTerms& terms) LOCKSTEP_LAMBDA { take(kBondEnergy, terms); });
  const std::uint32_t index = atoms.index(slot);
  for (std::uint32_t at = tables.arms.first(index); at < tables.arms.end(index); ++at) {
    const ListedPull listed = tables.arms.pull[at];
    take(kAngleEnergy, pull_terms(tables, listed, atoms.position(slot), atoms.position(atoms.slot_of(listed.partner)),
                                  atoms.position(atoms.slot_of(listed.third))));
  }
}

}  // namespace lockstep::wide
