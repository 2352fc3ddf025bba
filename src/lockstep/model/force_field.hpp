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
  std::vector<double> values;  ///< as the style's StyleInfo lists them
  double cutoff = 0;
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
};

}  // namespace lockstep
