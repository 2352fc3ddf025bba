#pragma once

// The registry of potentials. A style listed here runs on every back end in both precisions.

#include "lockstep/physics/bond/fene.hpp"
#include "lockstep/physics/bond/harmonic.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/pair/truncated.hpp"
#include "lockstep/physics/type_list.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {

using PairStyles = TypeList<LjCut, Zero>;
using BondStyles = TypeList<FeneBond, HarmonicBond, Zero>;

/// A bond style that can be stretched past its formula has kStrainWarning, and is_strained in its Potential.
template <class Style>
concept WarnsOfStrain = requires {
  Style::kStrainWarning;
};

}  // namespace lockstep
