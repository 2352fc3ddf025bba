#pragma once

#include <cstdint>

#include "lockstep/backend/problem.hpp"
#include "lockstep/parallel/founding.hpp"

namespace lockstep::parallel {

/// A rank's own atoms, and after them those that are near enough along links to matter for their lists.
struct Neighbourhood {
  Atoms atoms;
  Words numbers;
  std::uint32_t owned = 0;
};

/// Takes a rank's atoms off the shelves, and gives the problem their lists. A kind of list that any rank has is then
/// there on all, with the longest length of any. `owners` are the ranks of the atoms on this rank's part of the shelf.
Neighbourhood fetch_neighbourhood(Ranks& ranks, Stock& stock, const Founding& founding, const std::vector<int>& owners,
                                  Problem& problem);

}  // namespace lockstep::parallel
