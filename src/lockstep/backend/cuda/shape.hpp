#pragma once

// How a system is laid over a card. None of it can change a result.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/link_problem.hpp"

namespace lockstep::gpu {

/// The most links of each kind that any atom has.
struct LinkCounts {
  explicit LinkCounts(const LinkProblem& links);

  std::uint32_t bonds;
  std::uint32_t arms;
  std::uint32_t weighted;
  std::uint32_t torsions;
  bool has_bond_types;
};

/// What a Shape is made from, and what timings choose.
struct Spread {
  std::uint32_t multiprocessors = 1;
  bool is_resident = false;
  int lane_bits = 0;
  std::uint32_t most_streaming_warps = Streaming::kThreads / kWarp;
};

/// Those worth a trial. In the first, a small system gives each atom as many lanes as there are threads for, and
/// spreads over all multiprocessors.
std::vector<Spread> spreads_for(std::uint32_t atoms, std::uint32_t multiprocessors);

/// Enough for every Shape: idle lanes and the last test of a run read past the last atom.
std::uint32_t slots_for(std::uint32_t atoms);

struct Shape {
  Shape(std::uint32_t atoms, const LinkCounts& links, const Spread& spread);

  bool is_resident = false;
  int lane_bits = 0;
  int rows_per_radius = 1;  ///< of the cell grid
  std::uint32_t tiles = 0;
  std::uint32_t blocks = 0;
  std::uint32_t threads = 0;
  LinkRows link_rows{};  ///< their numbers alone
  bool has_bond_types;

  /// In the unit of RowShape::length.
  double length_of(double neighbours) const {
    return is_resident ? neighbours : neighbours / Streaming::kNeighboursPerEntry;
  }

  /// An atom with a longer row takes the wide path.
  double most_length() const;

  /// `allocate(bytes)` returns zeroed memory on the card, or null for none.
  LinkRows allocate_links(const std::function<void*(std::size_t)>& allocate) const;
};

}  // namespace lockstep::gpu
