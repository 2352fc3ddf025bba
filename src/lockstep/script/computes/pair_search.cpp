#include "lockstep/script/computes/pair_search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

bool is_excluded(const Exclusions& rules, const Atom& a, const Atom& b) {
  const auto names_groups = [&](const std::pair<GroupMask, GroupMask>& groups) {
    return ((a.groups & groups.first) != 0 && (b.groups & groups.second) != 0) ||
           ((b.groups & groups.first) != 0 && (a.groups & groups.second) != 0);
  };
  const auto holds_both = [&](GroupMask group) { return (a.groups & b.groups & group) != 0; };
  return excludes_types(rules, a.type, b.type) || std::ranges::any_of(rules.groups, names_groups) ||
         std::ranges::any_of(a.molecule == b.molecule ? rules.within_molecules : rules.between_molecules, holds_both);
}

}  // namespace

PairGrid search_grid(const System& system, double cutoff) {
  constexpr double kMostPeriods = 20;
  const Box& box = system.box;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (box.is_periodic(axis) && cutoff > kMostPeriods * box.width(axis))
      throw Error(fmt::format("a cutoff of {} spans the box more than {} times", cutoff, kMostPeriods));
  }
  return PairGrid::make(box, system.atoms.size(), cutoff);
}

bool excludes_types(const Exclusions& rules, int a, int b) {
  return std::ranges::any_of(rules.types, [&](const std::pair<int, int>& types) {
    return types == std::pair(a, b) || types == std::pair(b, a);
  });
}

PairSearch::PairSearch(const System& system, GroupMask group, double cutoff, bool has_coulomb)
    : system_(system),
      has_coulomb_(has_coulomb),
      grid_(search_grid(system, cutoff)),
      sorted_(grid_, system.box, system.atoms, group) {
  std::vector<std::uint32_t> bond_types;
  special_ = list_special_pairs(system, system.atoms.size(), list_bonds(system, bond_types), has_coulomb_);
}

std::optional<int> PairSearch::special_level(std::uint32_t member, const Neighbour& neighbour) const {
  const PartnerLists& lists = special_.lists;
  if (lists.begin.empty()) return std::nullopt;
  const Member& one = members()[member];
  const Member& other = members()[neighbour.member];
  for (std::uint32_t entry = lists.begin[one.index]; entry < lists.begin[one.index + 1]; ++entry) {
    if (lists.partner[entry] == other.index &&
        grid_.is_nearest(one.position, other.position, neighbour.distance_squared))
      return special_.level[entry];
  }
  return std::nullopt;
}

bool PairSearch::is_switched_off(std::uint32_t member, const Neighbour& neighbour) const {
  const ForceField& field = system_.force_field;
  const Atoms& atoms = system_.atoms;
  if (is_excluded(field.exclusions, atoms[members()[member].index], atoms[members()[neighbour.member].index]))
    return true;
  const std::optional<int> level = special_level(member, neighbour);
  return level && field.special_weights[*level] == 0 && field.coulomb_weights[*level] == 0;
}

std::size_t PairSearch::gather(std::uint32_t member, std::span<const Stretch> stretches, Neighbour* found) const {
  const Member* const all = members().data();
  const double limit = grid_.cutoff_squared;
  std::size_t count = 0;
  for (const Stretch& stretch : stretches) {
    const Vec3<double> here = moved_back(all[member].position, stretch.shift);
    const std::uint32_t end = stretch.end;
    for (std::uint32_t other = &stretch == stretches.data() ? member + 1 : stretch.first; other < end; ++other) {
      const double distance_squared = distance_squared_between(here, all[other].position);
      // Without a branch, which would be mispredicted half the time.
      found[count] = {other, distance_squared, &stretch.shift};
      count += distance_squared < limit ? 1 : 0;
    }
  }
  return count;
}

void PairSearch::for_each_pair(const Visit& visit, std::size_t part, std::size_t parts) const {
  const bool filters = !special_.level.empty() || system_.force_field.exclusions != Exclusions{};
  std::vector<Stretch> stretches;
  std::vector<Neighbour> found;
  const std::vector<std::uint32_t>& starts = sorted_.starts;
  const std::size_t cells = grid_.cell_count();
  for (std::size_t cell = cells * part / parts; cell < cells * (part + 1) / parts; ++cell) {
    if (starts[cell] == starts[cell + 1]) continue;
    stretches.clear();
    grid_.for_each_later_row(grid_.cell_of(members()[starts[cell]].position), [&](const CellRow& row) {
      stretches.push_back({starts[row.first], starts[row.end], row.shift});
    });
    std::size_t candidates = 0;
    for (const Stretch& stretch : stretches) candidates += stretch.end - stretch.first;
    if (found.size() < candidates) found.resize(candidates);
    for (std::uint32_t member = starts[cell]; member < starts[cell + 1]; ++member) {
      Neighbour* end = found.data() + gather(member, stretches, found.data());
      if (filters) {
        end = std::remove_if(found.data(), end, [&](const Neighbour& other) { return is_switched_off(member, other); });
      }
      visit(member, {found.data(), end});
    }
  }
}

}  // namespace lockstep::script
