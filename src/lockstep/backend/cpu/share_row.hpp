#pragma once

#include "lockstep/backend/cpu/arrays.hpp"

namespace lockstep {
struct AtomShare;
struct ShareRequest;
}  // namespace lockstep

namespace lockstep::cpu {

/// Six times an atom's share of the listed pairs.
struct alignas(64) ShareRow {
  /// Below this load the sums are exact, and ShareSums would hold them in its fine integers alone.
  static constexpr double kLimit = 0x1p40;

  double sixths[7];  ///< as in AtomShare
  double load;       ///< at least the sum of the magnitudes of the terms in any of those
};

/// Adds the other interactions to the rows of a part's atoms, hands them out as the request says, and zeroes the rows.
/// Returns false if a term was too large.
bool finish_shares(const Arrays<float>& arrays, const Part<float>& part, ShareRow* rows, const ShareRequest& request,
                   AtomShare* shares);

}  // namespace lockstep::cpu
