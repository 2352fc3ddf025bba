#pragma once

// The registry of potentials for bonds and angles. A style listed here runs on every back end in both precisions.

#include "lockstep/physics/angle/cosine.hpp"
#include "lockstep/physics/angle/cosine_squared.hpp"
#include "lockstep/physics/angle/harmonic.hpp"
#include "lockstep/physics/bond/fene.hpp"
#include "lockstep/physics/bond/fene_expand.hpp"
#include "lockstep/physics/bond/harmonic.hpp"
#include "lockstep/physics/bond/morse.hpp"
#include "lockstep/physics/link/curves.hpp"
#include "lockstep/physics/type_list.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {

using BondStyles = TypeList<FeneBond, HarmonicBond, Zero, FeneExpandBond, MorseBond>;
using AngleStyles = TypeList<HarmonicAngle, CosineAngle, CosineSquaredAngle, Zero>;

/// For decltype: a registry with more members.
template <class... More, class... Members>
TypeList<Members..., More...> extended(TypeList<Members...>);

// All that a sub-style of `hybrid` can be.
using BondSubStyles = decltype(extended<TableBond, FormulaBond>(BondStyles{}));
using AngleSubStyles = decltype(extended<TableAngle, FormulaAngle>(AngleStyles{}));

/// Evaluates any of those. `read` gives the pieces of curves.
template <class Potential, class Read, class... Geometry>
LOCKSTEP_INLINE auto evaluate_link(const Potential& potential, const Read& read, Geometry... geometry) {
  if constexpr (requires { Potential::kReadsPieces; }) {
    return potential(read, geometry...);
  } else {
    return potential(geometry...);
  }
}

/// A bond style that can be stretched past its formula has kStrainWarning, and is_strained in its Potential.
template <class Style>
concept WarnsOfStrain = requires {
  Style::kStrainWarning;
};

}  // namespace lockstep
