#pragma once

#include "lockstep/model/system.hpp"

namespace lockstep {

struct BondRule {
  GroupMask first_group = kGroupAll;
  GroupMask second_group = kGroupAll;
  int type = 1;
  double shortest = 0;
  double longest = 0;
};

/// Bonds each pair, one atom from each group, whose distance is in the rule's range. It leaves out pairs that are
/// bonded already, and those two or three bonds apart whose special weight is 0.
void bond_near_pairs(System& system, const BondRule& rule);

}  // namespace lockstep
