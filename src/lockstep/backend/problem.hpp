#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/backend/force_tables.hpp"
#include "lockstep/backend/link_problem.hpp"
#include "lockstep/backend/pairs/pair_problem.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

/// What `pair_modify tail` adds, in the system's units.
struct Tails {
  double energy = 0;
  double pressure = 0;
};

/// A system's force field and topology, checked and compiled for the back ends.
struct Problem : LinkProblem, PairProblem {
  Problem() = default;

  /// Throws Error if the system is incomplete or inconsistent.
  Problem(const System& system, Precision precision) : Problem(constants_of(system, precision)) {
    list_by_atom(system, system.atoms.size());
  }

  /// All but the lists that have entries for each atom. It collects nothing.
  static Problem constants_of(const System& system, Precision precision);

  /// Adds those. Only the first `listed` atoms get their special pairs.
  void list_by_atom(const System& system, std::size_t listed);

  Precision precision = Precision::mixed;
  Box box;
  KernelUnits units;
  double cutoff = 0;  ///< the longest, in the system's units
  Vec3<int> images{};
  std::vector<TypeMass> masses;
  std::vector<Shunning> shunning;
  double tail_energy = 0;    ///< in the system's units
  double tail_pressure = 0;  ///< likewise
  std::string warning;       ///< empty if there is none

  // The tables of changed coefficients, in this problem's units. They throw Error if a coefficient is not valid, or a
  // pair would reach beyond `cutoff`.
  FieldValues tabulate_pairs(const System& system, const PairField& field) const;
  FieldValues tabulate_bonds(const System& system, const BondField& field) const {
    return tabulate_links(LinkKind::bond, system, field, units, precision);
  }

  /// Zero unless the field asks for them.
  static Tails tails(const System& system, const PairField& field);

  template <class Real>
  Space<Real> space() const;

  /// `keep(vector)` must copy it to where the kernels run, and return the copy's address, or null if it is empty.
  template <class Real, class Keep>
  ForceTables<Real> tables(Keep&& keep) const {
    return {link_tables<Real>(keep), space<Real>(), units.force,    static_cast<int>(masses.size()), keep(masses),
            pairs.table<Real>(keep), images,        keep(shunning), pair_layers<Real>(keep)};
  }

 private:
  void compile_constants(const System& system);

  /// Sets the units, the cutoff and the warning.
  void choose_scales(const System& system, const PairTerms& terms);
};

}  // namespace lockstep
