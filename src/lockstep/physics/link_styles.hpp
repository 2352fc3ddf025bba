#pragma once

// The registry of potentials for bonds, angles, dihedrals and impropers. A style listed here runs on every back end in
// both precisions.

#include "lockstep/physics/angle/cosine.hpp"
#include "lockstep/physics/angle/cosine_squared.hpp"
#include "lockstep/physics/angle/harmonic.hpp"
#include "lockstep/physics/bond/fene.hpp"
#include "lockstep/physics/bond/fene_expand.hpp"
#include "lockstep/physics/bond/harmonic.hpp"
#include "lockstep/physics/bond/morse.hpp"
#include "lockstep/physics/type_list.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {

using BondStyles = TypeList<FeneBond, HarmonicBond, Zero, FeneExpandBond, MorseBond>;
using AngleStyles = TypeList<HarmonicAngle, CosineAngle, CosineSquaredAngle, Zero>;
using DihedralStyles = TypeList<Zero>;
using ImproperStyles = TypeList<Zero>;

/// A bond style that can be stretched past its formula has kStrainWarning, and is_strained in its Potential.
template <class Style>
concept WarnsOfStrain = requires {
  Style::kStrainWarning;
};

}  // namespace lockstep
