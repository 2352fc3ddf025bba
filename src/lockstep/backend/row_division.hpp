#pragma once

#include <cstdint>
#include <span>

namespace lockstep {

/// The list memory of a GPU's tiles: as many rows for each, and a pool for the crowded ones.
struct RowDivision {
  std::uint32_t own = 1;
  std::uint32_t pool = 0;
  bool is_short = false;  ///< the memory allows no more
};

/// For tiles that will want `growth` times as many rows as they did. The total follows the sum of their wants and not
/// the largest, and is at most `most_rows`, or one for each tile.
RowDivision divide_rows(std::span<const std::uint32_t> wanted, double growth, double most_rows);

}  // namespace lockstep
