#pragma once

// An atom takes its links along from rank to rank as a *row* of words. That names other atoms by their *numbers*, which
// are their indices in the whole system.

#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/backend/link_problem.hpp"

namespace lockstep::parallel {

using Words = std::vector<std::uint32_t>;

bool has_links(const LinkProblem& links);

/// Appends the indices of the atoms whose positions an atom's links need. Each of those needs its position in turn.
void list_tied(const LinkProblem& links, std::uint32_t index, Words& tied);

/// `excluded` is by number, since a rank need not know those atoms.
void write_row(const LinkProblem& links, const PartnerLists& excluded, std::uint32_t index, const Words& numbers,
               Words& row);

/// Fills the lists of each kind that `links` has, from the rows of the first `owned` of the atoms with these numbers.
void read_rows(std::span<const std::uint32_t> rows, std::uint32_t owned, const Words& numbers, LinkProblem& links,
               PartnerLists& excluded);

}  // namespace lockstep::parallel
