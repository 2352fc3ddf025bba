#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lockstep/backend/field_values.hpp"
#include "lockstep/backend/link_tables.hpp"
#include "lockstep/model/system.hpp"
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

  /// Whether a GPU's lean kernel can run them.
  bool has_lean_links() const;

 protected:
  /// The Coulomb weights count only if the pairs have such a part.
  void compile_links(const System& system, const KernelUnits& units, Precision precision,
                     const std::vector<Shunning>& shunning, bool has_coulomb);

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
            rounded(coulomb_weights)};
  }
};

// These throw Error if a coefficient is missing or not valid.

/// The length of the longest bonds; 0 if their coefficients give none.
double typical_bond_length(const System& system);

/// Of all links, in a system whose typical length is `length`.
MagnitudeRange link_magnitudes(const System& system, double length);

FieldValues tabulate_links(LinkKind kind, const System& system, const BondField& field, const KernelUnits& units,
                           Precision precision);

}  // namespace lockstep
