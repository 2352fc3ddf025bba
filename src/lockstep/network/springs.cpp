#include "lockstep/network/springs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include "lockstep/numerics/error.hpp"

namespace lockstep::network {
namespace {

/// The indices of two beads, the smaller first. Lists of them are sorted and may hold repeats.
using Pair = std::pair<std::int32_t, std::int32_t>;
using Pairs = std::vector<Pair>;

std::int64_t sites_of(std::int64_t side, int dimension) { return side * side * (dimension == 3 ? side : 1); }

int lattice_side(const BeadTable& table, const Settings& settings) {
  const std::string premise =
      fmt::format("{}:{}: the rows have no neighbour indices, so the beads form a {} lattice", settings.input,
                  table.lines.front(), settings.dimension == 2 ? "square" : "cubic");
  if (settings.ties_per_bead != 2 * settings.dimension) {
    throw Error(fmt::format("{}, for which num_nn is {}, not {}; num_nn 0 gives no springs", premise,
                            2 * settings.dimension, settings.ties_per_bead));
  }
  int side = 1;
  while (sites_of(side, settings.dimension) < settings.beads) ++side;
  if (sites_of(side, settings.dimension) != settings.beads) {
    throw Error(fmt::format("{}, but N = {} fills none; the nearest have {} and {} beads", premise, settings.beads,
                            sites_of(side - 1, settings.dimension), sites_of(side, settings.dimension)));
  }
  return side;
}

/// Each bead is tied to the next along each axis. At side 2 that ties each pair twice, once through the box's face.
Pairs lattice_pairs(int side, const Settings& settings) {
  Pairs pairs;
  for (std::int32_t bead = 0; bead < settings.beads; ++bead) {
    for (int axis = 0, stride = 1; axis < settings.dimension; ++axis, stride *= side) {
      const bool at_face = bead / stride % side == side - 1;
      const std::int32_t next = at_face ? bead - ((side - 1) * stride) : bead + stride;
      if (next != bead) pairs.emplace_back(std::minmax(bead, next));
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

struct ListedPairs {
  Pairs by_first;   ///< in the row of the bead with the smaller index
  Pairs by_second;  ///< in the other's
};

ListedPairs listed_pairs(const Ties& ties, int ties_per_bead) {
  ListedPairs listed;
  for (std::size_t at = 0; at < ties.size(); ++at) {
    const auto bead = static_cast<std::int32_t>(at / ties_per_bead);
    if (ties[at] == kNoTie || ties[at] == bead) continue;
    (bead < ties[at] ? listed.by_first : listed.by_second).emplace_back(std::minmax(bead, ties[at]));
  }
  std::ranges::sort(listed.by_first);
  std::ranges::sort(listed.by_second);
  return listed;
}

[[noreturn]] void refuse_uneven_tie(const ListedPairs& listed, const BeadTable& table, const Settings& settings) {
  Pairs uneven;
  std::ranges::set_symmetric_difference(listed.by_first, listed.by_second, std::back_inserter(uneven));
  auto [bead, neighbour] = uneven.front();
  auto forth = std::ranges::count(listed.by_first, uneven.front());
  auto back = std::ranges::count(listed.by_second, uneven.front());
  if (forth < back) {
    std::swap(bead, neighbour);
    std::swap(forth, back);
  }
  throw Error(fmt::format(
      "{}:{}: bead {} lists bead {}{}, but bead {} (line {}) {}. List every spring at both of its ends, or every "
      "spring at one end; indices start from 0, and -1 stands for none",
      settings.input, table.lines[bead], bead, neighbour, forth == 1 ? "" : fmt::format(" {} times", forth), neighbour,
      table.lines[neighbour], back == 0 ? "does not list it" : "lists it less often"));
}

std::vector<Bond> bonds_of(const Pairs& pairs) {
  std::vector<Bond> bonds;
  bonds.reserve(pairs.size());
  for (const auto& [first, second] : pairs) bonds.push_back({.first = first + 1, .second = second + 1});
  return bonds;
}

}  // namespace

Springs springs_of(const BeadTable& table, const Settings& settings) {
  if (settings.ties_per_bead == 0) return {{}, "as num_nn is 0"};
  if (table.ties.empty()) {
    return {bonds_of(lattice_pairs(lattice_side(table, settings), settings)), "of the periodic lattice"};
  }
  const ListedPairs listed = listed_pairs(table.ties, settings.ties_per_bead);
  if (listed.by_first == listed.by_second) return {bonds_of(listed.by_first), "each listed at both ends"};

  // Where only some ties are returned, the others could be springs to keep or springs that were meant to be cut.
  Pairs pairs;
  std::ranges::set_union(listed.by_first, listed.by_second, std::back_inserter(pairs));
  if (pairs.size() < listed.by_first.size() + listed.by_second.size()) refuse_uneven_tie(listed, table, settings);
  return {bonds_of(pairs), "each listed at one end and pulling on both"};
}

}  // namespace lockstep::network
