#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lockstep/backend/field_values.hpp"
#include "lockstep/backend/link_tables.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/numerics/curves.hpp"
#include "lockstep/numerics/version.hpp"

namespace lockstep {

struct Shunning;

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

/// The storage behind ListedTorsions.
struct TorsionLists {
  std::vector<std::uint32_t> begin;
  std::vector<ListedTorsion> torsion;
  std::uint32_t most = 0;  ///< of one atom
};

/// The storage behind a TorsionTable.
struct TorsionValues {
  TorsionForm form;
  FieldValues table;
};

/// The storage behind PartTables.
struct PartValues {
  std::vector<FieldValues> parts;
  std::vector<std::uint32_t> part_of;
  Pieces pieces;

  template <class Real, class Keep>
  PartTables<Real> tables(Keep& keep) const {
    std::vector<FieldTable<Real>> kept;
    kept.reserve(parts.size());
    for (const FieldValues& part : parts) kept.push_back(part.table<Real>(keep));
    return {static_cast<int>(parts.size()), keep(kept), keep(part_of), keep(rounded_pieces<Real>(pieces))};
  }
};

/// The part of a Problem that follows from the topology.
struct LinkProblem {
  FieldValues bonds;
  PartnerLists bonded;
  std::vector<std::uint32_t> bond_type;
  FieldValues angles;
  PullLists arms;
  PartnerLists excluded;
  PullLists weighted;
  std::array<double, 3> special_weights{};
  std::array<double, 3> coulomb_weights{};
  PartValues bond_parts;
  PartValues angle_parts;
  TorsionValues dihedrals{};
  TorsionValues impropers{};
  TorsionLists torsions;

  /// Whether a GPU's lean kernel can run them.
  bool has_lean_links() const;

  /// Throws Error if the longest lists together are more than an atom may have.
  void limit_pulls() const;

 protected:
  /// The Coulomb weights count only if the pairs have such a part.
  void tabulate_all_links(const System& system, const KernelUnits& units, Precision precision, bool has_coulomb);
  void list_links(const System& system, std::size_t listed, const std::vector<Shunning>& shunning, bool has_coulomb);

  template <class Real, class Keep>
  LinkTables<Real> link_tables(Keep& keep) const {
    const auto rounded = [](const std::array<double, 3>& weights) {
      return Vec3<Real>{static_cast<Real>(weights[0]), static_cast<Real>(weights[1]), static_cast<Real>(weights[2])};
    };
    return {bonds.table<Real>(keep),
            {keep(bonded.begin), keep(bonded.partner)},
            keep(bond_type),
            angles.table<Real>(keep),
            {keep(arms.begin), keep(arms.pull)},
            {keep(excluded.begin), keep(excluded.partner)},
            {keep(weighted.begin), keep(weighted.pull)},
            rounded(special_weights),
            rounded(coulomb_weights),
            bond_parts.tables<Real>(keep),
            angle_parts.tables<Real>(keep),
            {{dihedrals.form, dihedrals.table.table<Real>(keep)}, {impropers.form, impropers.table.table<Real>(keep)}},
            {keep(torsions.begin), keep(torsions.torsion)}};
  }
};

// These throw Error if a coefficient is missing or not valid.

/// The length of the longest bonds; 0 if their coefficients give none.
double typical_bond_length(const System& system);

/// Of all links, in a system whose typical length is `length`.
MagnitudeRange link_magnitudes(const System& system, double length);

/// Of bonds or angles.
FieldValues tabulate_links(LinkKind kind, const System& system, const BondField& field, const KernelUnits& units,
                           Precision precision);

/// Empty unless their style is kByParts.
PartValues tabulate_parts(LinkKind kind, const System& system, const KernelUnits& units, Precision precision);

/// Of dihedrals or impropers.
TorsionValues tabulate_torsions(LinkKind kind, const System& system, const KernelUnits& units, Precision precision);

}  // namespace lockstep
