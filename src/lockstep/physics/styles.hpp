#pragma once

// The registry of pair potentials. A style listed here runs on every back end in both precisions.

#include "lockstep/physics/pair/buckingham.hpp"
#include "lockstep/physics/pair/colloid.hpp"
#include "lockstep/physics/pair/cosine_squared.hpp"
#include "lockstep/physics/pair/coulomb.hpp"
#include "lockstep/physics/pair/dpd.hpp"
#include "lockstep/physics/pair/eam.hpp"
#include "lockstep/physics/pair/gauss.hpp"
#include "lockstep/physics/pair/hybrid.hpp"
#include "lockstep/physics/pair/lj_cubic.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/pair/lj_expand.hpp"
#include "lockstep/physics/pair/lj_gromacs.hpp"
#include "lockstep/physics/pair/lj_smooth_linear.hpp"
#include "lockstep/physics/pair/mie.hpp"
#include "lockstep/physics/pair/morse.hpp"
#include "lockstep/physics/pair/soft.hpp"
#include "lockstep/physics/pair/tabulated.hpp"
#include "lockstep/physics/pair/truncated.hpp"
#include "lockstep/physics/pair/yukawa.hpp"
#include "lockstep/physics/type_list.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {

/// The styles that kernels evaluate. pair_styles() begins with them.
using PairStyles =
    TypeList<LjCut, Zero, LjSmoothLinear, LjExpand, Soft, Morse, Yukawa, Gauss, CosineSquared, LjCubic, LjGromacs, Mie,
             Buckingham, Colloid, CoulombCut, CoulombDebye, Dpd, Eam, TableStyle, FormulaStyle>;

/// Those that stand for one or more of the above.
using CompoundPairStyles =
    TypeList<LjAndCoulombCut, LjAndCoulombDebye, DpdThermostat, EamAlloy, EamFinnisSinclair, Hybrid, HybridOverlay>;

/// The first of PairStyles. Alone, they have loops of their own, which are unrolled and compiled again for a single
/// type. Arithmetic outweighs that in the others.
using LeanPairStyles = TypeList<LjCut, Zero>;

LOCKSTEP_INLINE bool is_lean_style(int style) { return style == 0 || style == 1; }

/// `pair_modify tail` adds nothing for other simple pair styles.
template <class Style>
concept HasTail = requires {
  &Style::tail;
};

}  // namespace lockstep
