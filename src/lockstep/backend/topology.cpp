#include "lockstep/backend/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMostPartners = std::numeric_limits<std::int32_t>::max();

std::array<std::uint32_t, 2> ends_of(const System& system, const Bond& bond) {
  const auto first = find_atom(system.atoms, bond.first);
  const auto second = find_atom(system.atoms, bond.second);
  const auto fault = [&](std::string_view cause) {
    return Error(fmt::format("the bond between atoms {} and {} {}", bond.first, bond.second, cause));
  };
  if (!first || !second) throw fault("names an atom that does not exist");
  if (first == second) throw fault("ties an atom to itself");
  if (bond.type < 1 || bond.type > system.bond_types) throw fault(fmt::format("has the unknown type {}", bond.type));
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*second)};
}

/// The most steps along bonds that lead to an excluded atom.
int excluded_depth(const std::array<double, 3>& weights) {
  int depth = 0;
  for (int steps = 1; steps <= 3; ++steps) {
    const double weight = weights[steps - 1];
    if (weight != 0 && weight != 1) throw Error(fmt::format("a special_bonds weight must be 0 or 1, not {}", weight));
    if (weight == 0) depth = steps;
  }
  return depth;
}

}  // namespace

PartnerLists list_bonds(const System& system, std::vector<std::uint32_t>& types) {
  PartnerLists lists;
  if (system.bonds.empty()) return lists;
  if (system.bonds.size() > kMostPartners / 2) throw Error("there are more than 2^30 bonds");

  lists.begin.assign(system.atoms.size() + 1, 0);
  for (const Bond& bond : system.bonds) {
    for (const std::uint32_t end : ends_of(system, bond)) ++lists.begin[end + 1];
  }
  lists.most = std::ranges::max(lists.begin);
  std::partial_sum(lists.begin.begin(), lists.begin.end(), lists.begin.begin());

  lists.partner.resize(lists.begin.back());
  types.resize(lists.begin.back());
  std::vector<std::uint32_t> next = lists.begin;
  for (const Bond& bond : system.bonds) {
    const auto ends = ends_of(system, bond);
    for (int side = 0; side < 2; ++side) {
      const std::uint32_t at = next[ends[side]]++;
      lists.partner[at] = ends[1 - side];
      types[at] = bond.type - 1;
    }
  }
  return lists;
}

PartnerLists list_exclusions(const PartnerLists& bonded, const std::array<double, 3>& weights) {
  const int depth = excluded_depth(weights);
  PartnerLists lists;
  if (depth == 0 || bonded.begin.empty()) return lists;

  const auto atoms = static_cast<std::uint32_t>(bonded.begin.size() - 1);
  std::vector<std::uint32_t> reached_from(atoms, atoms);
  std::vector<std::uint32_t> reached;
  lists.begin.push_back(0);
  for (std::uint32_t atom = 0; atom < atoms; ++atom) {
    reached.assign(1, atom);
    reached_from[atom] = atom;
    std::size_t next = 0;
    for (int level = 0; level < depth; ++level) {
      for (const std::size_t level_end = reached.size(); next < level_end; ++next) {
        for (std::uint32_t at = bonded.begin[reached[next]]; at < bonded.begin[reached[next] + 1]; ++at) {
          const std::uint32_t other = bonded.partner[at];
          if (reached_from[other] == atom) continue;
          reached_from[other] = atom;
          reached.push_back(other);
          if (weights[level] == 0) lists.partner.push_back(other);
        }
      }
    }
    if (lists.partner.size() > kMostPartners) throw Error("special_bonds excludes more than 2^30 pairs");
    lists.most = std::max(lists.most, static_cast<std::uint32_t>(lists.partner.size()) - lists.begin.back());
    lists.begin.push_back(static_cast<std::uint32_t>(lists.partner.size()));
  }
  if (lists.partner.empty()) return {};
  return lists;
}

}  // namespace lockstep
