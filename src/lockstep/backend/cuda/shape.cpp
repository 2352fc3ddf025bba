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
constexpr std::uint32_t kMostNeighbours = kMostFastTerms - (kMostBondRows + kMostPullRows) * kWarp;

std::uint32_t divide_up(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }

}  // namespace

Shape::Shape(std::uint32_t atoms, std::uint32_t most_bonds, std::uint32_t most_pulls, std::uint32_t multiprocessors) {
  const auto fits = [&](int bits) {
    return std::uint64_t{atoms} << bits <= std::uint64_t{multiprocessors} * Resident::kThreads;
  };
  is_resident = multiprocessors >= kLeastResidentBlocks && atoms <= Resident::kMostAtoms && fits(0);
  while (is_resident && lane_bits < kMostLaneBits && fits(lane_bits + 1)) ++lane_bits;
  // Each of an atom's lanes searches rows of its own.
  rows_per_radius = lane_bits == kMostLaneBits ? 2 : 1;
  bond_rows = std::min(divide_up(most_bonds, 1U << lane_bits), kMostBondRows);
  pull_rows = std::min(divide_up(most_pulls, 1U << lane_bits), kMostPullRows);

  tiles = std::max(1U, divide_up(atoms, kWarp >> lane_bits));
  const std::uint32_t tiles_per_block = std::max(kLeastWarps, divide_up(tiles, multiprocessors));
  blocks = divide_up(tiles, tiles_per_block);
  if (is_resident) tiles = blocks * tiles_per_block;
  // No more warps than it takes to finish in the fewest rounds, so that the last round is as full as the others.
  const std::uint32_t rounds = is_resident ? 1 : divide_up(tiles_per_block, Streaming::kThreads / kWarp);
  threads = kWarp * divide_up(tiles_per_block, rounds);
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
