#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/model/link_fields.hpp"

namespace lockstep {

enum class Mixing : std::uint8_t { geometric, arithmetic, sixth_power };

struct PairCoefficients {
  /// As the style's StyleInfo lists them. For a formula they follow its names; for a table there is its place in
  /// `tables`; and for eam those of the lower and the higher type in `elements`.
  std::vector<double> values;
  double cutoff = 0;
};

/// The rows of a table's file, with ascending distances.
struct PairTable {
  std::vector<double> distance;
  std::vector<double> energy;
  std::vector<double> force;
  std::array<double, 2> force_slopes{};  ///< at the ends

  bool operator==(const PairTable&) const = default;
};

/// One element of an eam file. Its curves are at even steps from 0.
struct MetalElement {
  double density_step = 0;
  double distance_step = 0;
  double cutoff = 0;
  std::vector<double> embedding;
  std::vector<std::vector<double>> densities;  ///< that it gives to any atom, or under eam/fs to each element

  /// The distance times the pair energy, with each element up to itself. Under eam there is only its root.
  std::vector<std::vector<double>> products;

  bool operator==(const MetalElement&) const = default;
};

struct PairField {
  std::string style;             ///< empty for none
  double cutoff = 0;             ///< what a front end gives to pairs that name none
  std::vector<double> settings;  ///< the style's other numbers, which all pairs share

  /// What the user set, keyed by types (i, j) with i <= j. Missing unlike pairs are mixed.
  std::map<std::pair<int, int>, PairCoefficients> coefficients;

  Mixing mixing = Mixing::geometric;
  bool shift = false;
  bool tail = false;

  std::string formula = {};
  std::vector<PairTable> tables = {};
  std::vector<MetalElement> elements = {};

  /// The sub-styles of a hybrid. Its own `coefficients` then mark the pairs that are `none`.
  std::vector<PairField> parts = {};

  /// The set or mixed coefficients of two types. Throws Error if there are neither.
  PairCoefficients between(int type_i, int type_j) const;
};

/// Pairs that never interact.
struct Exclusions {
  std::vector<std::pair<int, int>> types;
  std::vector<std::pair<GroupMask, GroupMask>> groups;  ///< one atom from each
  std::vector<GroupMask> within_molecules;              ///< both atoms from the group
  std::vector<GroupMask> between_molecules;

  /// The groups on whose members the forces depend.
  GroupMask groups_named() const;

  bool operator==(const Exclusions&) const = default;
};

struct ForceField : LinkFields {
  PairField pair;
  Exclusions exclusions;
  double dielectric = 1;
};

}  // namespace lockstep
