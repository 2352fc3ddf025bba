#pragma once

// The registry of pair potentials. A style listed here runs on every back end in both precisions.

#include "lockstep/physics/pair/cosine_squared.hpp"
#include "lockstep/physics/pair/gauss.hpp"
#include "lockstep/physics/pair/lj_cut.hpp"
#include "lockstep/physics/pair/lj_expand.hpp"
#include "lockstep/physics/pair/lj_smooth_linear.hpp"
#include "lockstep/physics/pair/morse.hpp"
#include "lockstep/physics/pair/soft.hpp"
#include "lockstep/physics/pair/truncated.hpp"
#include "lockstep/physics/pair/yukawa.hpp"
#include "lockstep/physics/type_list.hpp"
#include "lockstep/physics/zero.hpp"

namespace lockstep {

using PairStyles = TypeList<LjCut, Zero, LjSmoothLinear, LjExpand, Soft, Morse, Yukawa, Gauss, CosineSquared>;

/// Pair styles whose loops are unrolled, and compiled again for a single type. Arithmetic outweighs that in the others.
template <class Style>
inline constexpr bool kIsLean = std::is_same_v<Style, LjCut> || std::is_same_v<Style, Zero>;

/// `pair_modify tail` adds nothing for other pair styles.
template <class Style>
concept HasTail = requires {
  &Style::tail;
};

}  // namespace lockstep
