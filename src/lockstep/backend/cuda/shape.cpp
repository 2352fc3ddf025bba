#include "lockstep/backend/cuda/shape.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/numerics/quanta.hpp"

namespace lockstep::gpu {
namespace {

constexpr int kMostLaneBits = 4;
constexpr std::uint32_t kLeastWarps = 4;

/// On fewer multiprocessors, throughput matters more than latency.
constexpr std::uint32_t kLeastResidentBlocks = 4;

/// An atom with more bonds or pulls than this in each lane takes the wide path, so that one hub cannot widen every
/// list.
constexpr std::uint32_t kMostBondRows = 16;
constexpr std::uint32_t kMostPullRows = 64;
constexpr std::uint32_t kMostTorsionRows = 128;
constexpr std::uint32_t kMostNeighbours =
    kMostFastTerms - (kMostBondRows + 2 * kMostPullRows + 2 * kMostTorsionRows) * (1U << kMostLaneBits);

std::uint32_t divide_up(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }

}  // namespace

Shape::Shape(std::uint32_t atoms, const LinkProblem& links, std::uint32_t multiprocessors)
    : has_bond_types(links.bonds.columns > 1) {
  const auto fits = [&](int bits) {
    return std::uint64_t{atoms} << bits <= std::uint64_t{multiprocessors} * Resident::kThreads;
  };
  is_resident = multiprocessors >= kLeastResidentBlocks && atoms <= Resident::kMostAtoms && fits(0);
  while (is_resident && lane_bits < kMostLaneBits && fits(lane_bits + 1)) ++lane_bits;
  // Each of an atom's lanes searches rows of its own.
  rows_per_radius = lane_bits == kMostLaneBits ? 2 : 1;
  const auto rows_for = [&](std::uint32_t most, std::uint32_t limit) {
    return std::min(divide_up(most, 1U << lane_bits), limit);
  };
  link_rows.bond_rows = rows_for(links.bonded.most, kMostBondRows);
  link_rows.arms.rows = rows_for(links.arms.most, kMostPullRows);
  link_rows.weighted.rows = rows_for(links.weighted.most, kMostPullRows);
  link_rows.torsions.rows = rows_for(links.torsions.most, kMostTorsionRows);

  tiles = std::max(1U, divide_up(atoms, kWarp >> lane_bits));
  const std::uint32_t tiles_per_block = std::max(kLeastWarps, divide_up(tiles, multiprocessors));
  blocks = divide_up(tiles, tiles_per_block);
  if (is_resident) tiles = blocks * tiles_per_block;
  // No more warps than it takes to finish in the fewest rounds, so that the last round is as full as the others.
  const std::uint32_t rounds = is_resident ? 1 : divide_up(tiles_per_block, Streaming::kThreads / kWarp);
  threads = kWarp * divide_up(tiles_per_block, rounds);
}

LinkRows Shape::allocate_links(const std::function<void*(std::size_t)>& allocate) const {
  const auto give_room = [&]<class T>(T*& entries, std::uint32_t rows) {
    entries = static_cast<T*>(allocate(std::size_t{tiles} * rows * kWarp * sizeof(T)));
  };
  LinkRows links = link_rows;
  give_room(links.bond_partner, links.bond_rows);
  give_room(links.bond_type, has_bond_types ? links.bond_rows : 0);
  give_room(links.arms.entries, links.arms.rows);
  give_room(links.weighted.entries, links.weighted.rows);
  give_room(links.torsions.entries, links.torsions.rows);
  return links;
}

void Shape::size_rows(double expected_length, double most_bytes, Lists& lists) const {
  // Every tile gets as many rows as the most crowded atom, so one dense clump must not be allowed all the memory.
  const std::uint32_t per_row = is_resident ? Resident::kNeighboursPerEntry << lane_bits : 1;
  const double affordable = std::max(1.0, most_bytes / static_cast<double>(bytes_per_row())) * per_row;
  const double limit = std::floor(std::min(length_of(kMostNeighbours), affordable));

  // Lists grow before they are full, since an atom that does not fit is slow until they have. Rows that no atom
  // reaches cost memory but no time.
  const double crowded = (is_resident ? 1.4 : 1.2) * expected_length + length_of(24);
  lists.most_length = static_cast<std::uint32_t>(std::min(1.1 * crowded + 1, limit));
  lists.crowded_length = lists.most_length < limit ? static_cast<std::uint32_t>(crowded) : ~0U;
  lists.pair_rows = divide_up(lists.most_length, per_row);
}

}  // namespace lockstep::gpu
