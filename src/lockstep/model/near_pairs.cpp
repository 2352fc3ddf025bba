#include "lockstep/model/near_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "lockstep/model/coarse_grid.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// A range that spans much of a large system would keep the search busy for hours.
void require_modest_range(const Box& box, double cutoff, std::size_t atoms) {
  constexpr double kMostPairs = 1e9;
  constexpr double kMostForOneAtom = 5000;
  auto neighbours = static_cast<double>(atoms);
  for (int axis = 0; axis < box.dimension; ++axis) neighbours *= std::min(1.0, 2 * cutoff / box.length(axis));
  if (neighbours <= kMostForOneAtom || neighbours * static_cast<double>(atoms) <= kMostPairs) return;
  throw Error(fmt::format("a distance of {} takes in about {:.0f} atoms around each; give a shorter one, in box units",
                          cutoff, neighbours));
}

}  // namespace

void for_each_near_pair(const Box& box, const Atoms& atoms, double cutoff, const PairVisit& visit) {
  if (!(cutoff >= 0)) return;
  const CoarseGrid grid(box, cutoff, atoms.size());

  std::vector<std::uint32_t> starts(grid.size() + 1);
  for (const Atom& atom : atoms) ++starts[grid.index_of(grid.cell_of(atom.position)) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  struct Member {
    Vec3<double> position;
    std::size_t index;
  };
  std::vector<Member> members(atoms.size());
  std::vector<std::uint32_t> filled(starts.begin(), starts.end() - 1);
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    members[filled[grid.index_of(grid.cell_of(atoms[i].position))]++] = {atoms[i].position, i};
  }

  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Vec3<double>& position = atoms[i].position;
    grid.for_each_around(grid.cell_of(position), [&](std::size_t cell) {
      for (std::uint32_t slot = starts[cell]; slot < starts[cell + 1]; ++slot) {
        const Member& other = members[slot];
        if (other.index <= i) continue;
        const Vec3<double> d = box.separation(position, other.position);
        const double distance_squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (distance_squared <= cutoff * cutoff) visit(i, other.index, distance_squared);
      }
    });
  }
}

void for_each_pair_between(const System& system, GroupMask first, GroupMask second, double cutoff,
                           const PairVisit& visit) {
  Atoms members;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < system.atoms.size(); ++index) {
    if ((system.atoms[index].groups & (first | second)) == 0) continue;
    members.push_back(system.atoms[index]);
    indices.push_back(index);
  }
  require_modest_range(system.box, cutoff, members.size());
  const auto joins = [&](std::size_t a, std::size_t b) {
    return (members[a].groups & first) != 0 && (members[b].groups & second) != 0;
  };
  for_each_near_pair(system.box, members, cutoff, [&](std::size_t i, std::size_t j, double squared) {
    if (joins(i, j) || joins(j, i)) visit(indices[i], indices[j], squared);
  });
}

}  // namespace lockstep
