#include "lockstep/backend/pair_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lockstep {

PairGrid PairGrid::make(const Box& box, std::size_t atoms, double cutoff) {
  constexpr double kMostPerAxis = 1 << 20;
  constexpr std::size_t kMostCells = 1 << 30;
  const double range = cutoff * (1 + 1e-9);  // with a margin for rounding
  PairGrid grid{box.dimension, box.lo, {}, box.tilt, box.is_tilted(), {}, {1, 1, 1}, {}, {}, cutoff * cutoff};
  Cell& counts = grid.counts;
  for (int axis = 0; axis < 3; ++axis) {
    grid.length[axis] = box.length(axis);
    grid.is_periodic[axis] = box.is_periodic(axis);
    if (axis < box.dimension && range > 0)
      counts[axis] = static_cast<int>(std::clamp(2 * box.width(axis) / range, 1.0, kMostPerAxis));
  }
  while (static_cast<std::size_t>(counts[0]) * counts[1] * counts[2] > std::min(2 * atoms + 1, kMostCells)) {
    int& longest = *std::ranges::max_element(counts.component);
    longest = (longest + 1) / 2;
  }
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double cells = std::ceil(range / box.width(axis) * counts[axis]);
    grid.reach[axis] = static_cast<int>(box.is_periodic(axis) ? cells : std::min(counts[axis] - 1.0, cells));
    if (box.is_periodic(axis)) grid.far_images[axis] = static_cast<int>(std::floor(range / box.length(axis) + 0.5));
  }
  return grid;
}

SortedMembers::SortedMembers(const PairGrid& grid, const Box& box, const Atoms& atoms, GroupMask group)
    : starts(grid.cell_count() + 1) {
  std::vector<std::pair<Member, std::uint32_t>> placed;
  placed.reserve(atoms.size());
  for (std::uint32_t index = 0; index < atoms.size(); ++index) {
    const Atom& atom = atoms[index];
    // A domain's ghosts are in no group, but count among all atoms.
    if (group != kGroupAll && (atom.groups & group) == 0) continue;
    Member member{atom.position, index, atom.type - 1};
    Vec3<std::int32_t> image{};
    if (!box.is_loose) box.wrap(member.position, image);  // as a back end would have
    member.position = grid.wrapped(member.position);
    placed.emplace_back(member, grid.index_of(grid.cell_of(member.position)));
    ++starts[placed.back().second];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  members.resize(placed.size());
  for (const auto& [member, cell] : placed) members[--starts[cell]] = member;
}

}  // namespace lockstep
