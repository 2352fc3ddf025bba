#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lockstep/backend/cell_grid.hpp"
#include "lockstep/backend/force_tables.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

/// The storage behind Partners.
struct PartnerLists {
  std::vector<std::uint32_t> begin;
  std::vector<std::uint32_t> partner;
  std::uint32_t most = 0;  ///< partners of one atom
};

/// The storage behind ListedPulls.
struct PullLists {
  std::vector<std::uint32_t> begin;
  std::vector<ListedPull> pull;
  std::uint32_t most = 0;  ///< of one atom
};

/// The storage behind a FieldTable, in kernel units.
struct FieldValues {
  int style = 0;
  int columns = 0;
  int stride = 0;
  std::vector<double> fields;
};

/// Powers of two, chosen from the force field alone, that keep float32 in range in any system of units.
struct KernelUnits {
  double length = 1;
  double force = 1;  ///< one quantum

  double energy() const { return length * force; }
};

/// What `pair_modify tail` adds, in the system's units.
struct Tails {
  double energy = 0;
  double pressure = 0;
};

/// A system's force field and topology, checked and compiled for the back ends.
struct Problem {
  /// Throws Error if the system is incomplete or inconsistent.
  Problem(const System& system, Precision precision);

  Precision precision;
  Box box;
  KernelUnits units;
  double cutoff = 0;  ///< the longest, in the system's units
  Vec3<int> images{};
  std::vector<TypeMass> masses;
  FieldValues pairs;
  FieldValues bonds;
  FieldValues angles;
  PartnerLists excluded;
  PartnerLists bonded;
  std::vector<std::uint32_t> bond_type;
  PullLists pulls;
  std::array<double, 3> special_weights{};
  std::vector<Shunning> shunning;
  double tail_energy = 0;    ///< in the system's units
  double tail_pressure = 0;  ///< likewise
  std::string warning;       ///< empty if there is none

  // The tables of changed coefficients, in this problem's units. They throw Error if a coefficient is not valid, or a
  // pair would reach beyond `cutoff`.
  FieldValues tabulate_pairs(const System& system, const PairField& field) const;
  FieldValues tabulate_bonds(const System& system, const BondField& field) const;
  FieldValues tabulate_angles(const System& system, const BondField& field) const;

  /// Zero unless the field asks for them.
  static Tails tails(const System& system, const PairField& field);

  template <class Real>
  Space<Real> space() const;

  /// `keep(vector)` must copy it to where the kernels run, and return the copy's address, or null if it is empty.
  template <class Real, class Keep>
  ForceTables<Real> tables(Keep&& keep) const {
    const auto table = [&](const FieldValues& values) {
      const std::vector<Real> fields(values.fields.begin(), values.fields.end());
      return FieldTable<Real>{values.style, values.columns, values.stride, keep(fields)};
    };
    return {space<Real>(),
            units.force,
            static_cast<int>(masses.size()),
            keep(masses),
            table(pairs),
            table(bonds),
            images,
            {keep(excluded.begin), keep(excluded.partner)},
            {keep(bonded.begin), keep(bonded.partner)},
            keep(bond_type),
            table(angles),
            {keep(pulls.begin), keep(pulls.pull)},
            {static_cast<Real>(special_weights[0]), static_cast<Real>(special_weights[1]),
             static_cast<Real>(special_weights[2])},
            keep(shunning)};
  }

 private:
  /// Sets the units, the cutoff and the warning.
  void choose_scales(const System& system);
};

}  // namespace lockstep
