#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lockstep/backend/problem.hpp"
#include "lockstep/backend/sampler.hpp"

namespace lockstep {

/// The atoms of a problem, of which the first may be a domain's own and the rest its ghosts.
struct SharingAtoms {
  const Box& box;
  const Atoms& atoms;
  std::span<const double> pair_memory;  ///< by index
  std::size_t owned = atoms.size();

  /// Given a number for each index, it gives the ghosts those of their owners.
  std::function<void(std::span<double>)> tell_ghosts = {};
};

/// Of its own atoms, by a search for the pairs.
std::vector<AtomShare> share_on_host(const SharingAtoms& given, const Problem& problem, const ShareRequest& request,
                                     int threads);

}  // namespace lockstep
