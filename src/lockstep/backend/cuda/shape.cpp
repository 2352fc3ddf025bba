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

LinkCounts::LinkCounts(const LinkProblem& links)
    : bonds(links.bonded.most),
      arms(links.arms.most),
      weighted(links.weighted.most),
      torsions(links.torsions.most),
      has_bond_types(links.bonds.columns > 1) {}

std::vector<Spread> spreads_for(std::uint32_t atoms, std::uint32_t multiprocessors) {
  const auto fits = [&](int bits) {
    return std::uint64_t{atoms} << bits <= std::uint64_t{multiprocessors} * Resident::kThreads;
  };
  if (multiprocessors < kLeastResidentBlocks || atoms > Resident::kMostAtoms || !fits(0))
    return {{multiprocessors}, {.multiprocessors = multiprocessors, .most_streaming_warps = 20}};
  int bits = 0;
  while (bits < kMostLaneBits && fits(bits + 1)) ++bits;
  std::vector<Spread> spreads;
  for (int fewer = bits; fewer >= std::max(0, bits - 2); --fewer) spreads.push_back({multiprocessors, true, fewer});
  // Fewer blocks meet sooner.
  if (bits > 0) spreads.push_back({(multiprocessors + 1) / 2, true, bits - 1});
  if (bits < 2) spreads.push_back({multiprocessors});
  return spreads;
}

std::uint32_t slots_for(std::uint32_t atoms) { return (divide_up(atoms, kWarp) + 2) * kWarp + Resident::kThreads; }

Shape::Shape(std::uint32_t atoms, const LinkCounts& links, const Spread& spread)
    : is_resident(spread.is_resident), lane_bits(spread.lane_bits), has_bond_types(links.has_bond_types) {
  // Each of an atom's lanes searches rows of its own.
  rows_per_radius = lane_bits == kMostLaneBits ? 2 : 1;
  const auto rows_for = [&](std::uint32_t most, std::uint32_t limit) {
    return std::min(divide_up(most, 1U << lane_bits), limit);
  };
  link_rows.bond_rows = rows_for(links.bonds, kMostBondRows);
  link_rows.arms.rows = rows_for(links.arms, kMostPullRows);
  link_rows.weighted.rows = rows_for(links.weighted, kMostPullRows);
  link_rows.torsions.rows = rows_for(links.torsions, kMostTorsionRows);

  tiles = std::max(1U, divide_up(atoms, kWarp >> lane_bits));
  const std::uint32_t tiles_per_block = std::max(kLeastWarps, divide_up(tiles, spread.multiprocessors));
  blocks = divide_up(tiles, tiles_per_block);
  if (is_resident) tiles = blocks * tiles_per_block;
  // No more warps than it takes to finish in the fewest rounds, so that the last round is as full as the others.
  const std::uint32_t rounds = is_resident ? 1 : divide_up(tiles_per_block, spread.most_streaming_warps);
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

double Shape::most_length() const { return std::floor(length_of(kMostNeighbours)); }

}  // namespace lockstep::gpu
