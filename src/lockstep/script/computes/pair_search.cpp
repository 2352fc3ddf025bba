#include "lockstep/script/computes/pair_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

int floor_quotient(int value, int divisor) { return value >= 0 ? value / divisor : -((divisor - 1 - value) / divisor); }

bool is_excluded(const Exclusions& rules, const Atom& a, const Atom& b) {
  const auto names_types = [&](const std::pair<int, int>& types) {
    return types == std::pair(a.type, b.type) || types == std::pair(b.type, a.type);
  };
  const auto names_groups = [&](const std::pair<GroupMask, GroupMask>& groups) {
    return ((a.groups & groups.first) != 0 && (b.groups & groups.second) != 0) ||
           ((b.groups & groups.first) != 0 && (a.groups & groups.second) != 0);
  };
  const auto holds_both = [&](GroupMask group) { return (a.groups & b.groups & group) != 0; };
  return std::ranges::any_of(rules.types, names_types) || std::ranges::any_of(rules.groups, names_groups) ||
         std::ranges::any_of(a.molecule == b.molecule ? rules.within_molecules : rules.between_molecules, holds_both);
}

}  // namespace

PairSearch::PairSearch(const System& system, GroupMask group, double cutoff) : system_(system), cutoff_(cutoff) {
  lay_out_cells(system.atoms.size());
  sort_members(group);
  std::vector<std::uint32_t> bond_types;
  special_ = list_special_pairs(system, list_bonds(system, bond_types));
}

void PairSearch::lay_out_cells(std::size_t atoms) {
  constexpr double kMostPeriods = 20;
  constexpr double kMostPerAxis = 1 << 20;
  const double range = cutoff_ * (1 + 1e-9);  // with a margin for rounding
  const Box& box = system_.box;
  for (int axis = 0; axis < box.dimension; ++axis) {
    if (box.is_periodic(axis) && cutoff_ > kMostPeriods * box.length(axis))
      throw Error(fmt::format("a cutoff of {} spans the box more than {} times", cutoff_, kMostPeriods));
    counts_[axis] = static_cast<int>(std::clamp(2 * box.length(axis) / range, 1.0, kMostPerAxis));
  }
  while (static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2] > 2 * atoms + 1) {
    int& longest = *std::ranges::max_element(counts_);
    longest = (longest + 1) / 2;
  }
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double cells = std::ceil(range / box.length(axis) * counts_[axis]);
    reach_[axis] = static_cast<int>(box.is_periodic(axis) ? cells : std::min(cells, counts_[axis] - 1.0));
  }
}

std::size_t PairSearch::index_of(const Cell& cell) const {
  return (static_cast<std::size_t>(cell[2]) * counts_[1] + cell[1]) * counts_[0] + cell[0];
}

void PairSearch::sort_members(GroupMask group) {
  struct Place {
    Vec3<double> position;
    std::size_t cell;
    std::uint32_t atom;
  };
  const Box& box = system_.box;
  std::vector<Place> places;
  places.reserve(system_.atoms.size());
  cell_starts_.assign(index_of({0, 0, counts_[2]}) + 1, 0);
  for (std::uint32_t index = 0; index < system_.atoms.size(); ++index) {
    const Atom& atom = system_.atoms[index];
    if ((atom.groups & group) == 0) continue;
    Vec3<double> position = atom.position;
    Vec3<std::int32_t> image{};
    box.wrap(position, image);
    Cell cell{};
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double place = (position[axis] - box.lo[axis]) / box.length(axis) * counts_[axis];
      cell[axis] = static_cast<int>(std::clamp(place, 0.0, counts_[axis] - 1.0));
    }
    places.push_back({position, index_of(cell), index});
    ++cell_starts_[places.back().cell];
  }
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  members_.resize(places.size());
  positions_.resize(places.size());
  for (const Place& place : places) {
    const std::uint32_t member = --cell_starts_[place.cell];
    members_[member] = place.atom;
    positions_[member] = place.position;
  }
}

bool PairSearch::is_switched_off(std::uint32_t member, const Neighbour& neighbour) const {
  const std::uint32_t one = members_[member];
  const std::uint32_t other = members_[neighbour.member];
  if (is_excluded(system_.force_field.exclusions, system_.atoms[one], system_.atoms[other])) return true;
  const PartnerLists& lists = special_.lists;
  if (lists.begin.empty()) return false;
  for (std::uint32_t entry = lists.begin[one]; entry < lists.begin[one + 1]; ++entry) {
    if (lists.partner[entry] != other || system_.force_field.special_weights[special_.level[entry]] != 0) continue;
    // Only the nearest image is bonded.
    const Vec3<double> d = system_.box.separation(positions_[member], positions_[neighbour.member]);
    return neighbour.distance_squared <= (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) * (1 + 1e-9);
  }
  return false;
}

void PairSearch::add_row(Cell first, int last_x, std::vector<Stretch>& stretches) const {
  const Box& box = system_.box;
  while (first[0] <= last_x) {
    Cell cell{};
    Vec3<double> shift{};
    bool exists = true;
    for (int axis = 0; axis < 3; ++axis) {
      const int period = floor_quotient(first[axis], counts_[axis]);
      cell[axis] = first[axis] - period * counts_[axis];
      shift[axis] = period * box.length(axis);
      exists = exists && (period == 0 || box.is_periodic(axis));
    }
    const int length = std::min(last_x - first[0] + 1, counts_[0] - cell[0]);
    const std::size_t index = index_of(cell);
    if (exists) stretches.push_back({cell_starts_[index], cell_starts_[index + length], shift});
    first[0] += length;
  }
}

/// The half of the cells around that comes after this one. The first stretch begins with the cell itself.
void PairSearch::list_stretches(const Cell& cell, std::vector<Stretch>& stretches) const {
  stretches.clear();
  for (int z = 0; z <= reach_[2]; ++z) {
    for (int y = z == 0 ? 0 : -reach_[1]; y <= reach_[1]; ++y) {
      const int first_x = y == 0 && z == 0 ? cell[0] : cell[0] - reach_[0];
      add_row({first_x, cell[1] + y, cell[2] + z}, cell[0] + reach_[0], stretches);
    }
  }
}

std::size_t PairSearch::gather(std::uint32_t member, std::span<const Stretch> stretches, Neighbour* found) const {
  const Vec3<double>* const positions = positions_.data();
  const double limit = cutoff_ * cutoff_;
  std::size_t count = 0;
  for (const Stretch& stretch : stretches) {
    const double x = positions[member][0] - stretch.shift[0];
    const double y = positions[member][1] - stretch.shift[1];
    const double z = positions[member][2] - stretch.shift[2];
    const std::uint32_t end = stretch.end;
    for (std::uint32_t other = &stretch == stretches.data() ? member + 1 : stretch.first; other < end; ++other) {
      const double dx = x - positions[other][0];
      const double dy = y - positions[other][1];
      const double dz = z - positions[other][2];
      const double distance_squared = dx * dx + dy * dy + dz * dz;
      // Without a branch, which would be mispredicted half the time.
      found[count] = {other, distance_squared};
      count += distance_squared < limit ? 1 : 0;
    }
  }
  return count;
}

void PairSearch::for_each_pair(const Visit& visit, std::size_t part, std::size_t parts) const {
  const bool filters = !special_.level.empty() || system_.force_field.exclusions != Exclusions{};
  std::vector<Stretch> stretches;
  std::vector<Neighbour> found;
  const std::size_t cells = cell_starts_.size() - 1;
  for (std::size_t cell = cells * part / parts; cell < cells * (part + 1) / parts; ++cell) {
    if (cell_starts_[cell] == cell_starts_[cell + 1]) continue;
    const auto row = static_cast<int>(cell / counts_[0]);
    list_stretches({static_cast<int>(cell % counts_[0]), row % counts_[1], row / counts_[1]}, stretches);
    std::size_t candidates = 0;
    for (const Stretch& stretch : stretches) candidates += stretch.end - stretch.first;
    if (found.size() < candidates) found.resize(candidates);
    for (std::uint32_t member = cell_starts_[cell]; member < cell_starts_[cell + 1]; ++member) {
      Neighbour* end = found.data() + gather(member, stretches, found.data());
      if (filters) {
        end = std::remove_if(found.data(), end, [&](const Neighbour& other) { return is_switched_off(member, other); });
      }
      visit(member, {found.data(), end});
    }
  }
}

}  // namespace lockstep::script
