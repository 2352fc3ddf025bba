#pragma once

// How a system is laid over a card, and how long its lists are. None of it can change a result.

#include <cstddef>
#include <cstdint>
#include <functional>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/link_problem.hpp"

namespace lockstep::gpu {

struct Shape {
  /// A small system gives each atom as many lanes as there are threads for, and spreads over all multiprocessors.
  Shape(std::uint32_t atoms, const LinkProblem& links, std::uint32_t multiprocessors);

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

  std::size_t bytes_per_row() const { return std::size_t{tiles} * kWarp * sizeof(uint4); }

  /// `allocate(bytes)` returns zeroed memory on the card, or null for none.
  LinkRows allocate_links(const std::function<void*(std::size_t)>& allocate) const;

  /// Sets the lists' rows and limits, with room beyond the longest length that is expected, within `most_bytes`.
  void size_rows(double expected_length, double most_bytes, Lists& lists) const;
};

}  // namespace lockstep::gpu
