#include "lockstep/backend/row_division.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace lockstep {

RowDivision divide_rows(std::span<const std::uint32_t> wanted, double growth, double most_rows) {
  constexpr double kPooledShare = 0.02;  // such rows are listed twice
  constexpr double kSpareShare = 0.05;
  constexpr double kLeastPool = 1024;
  const auto tiles = static_cast<double>(wanted.size());
  most_rows = std::min<double>(most_rows, std::numeric_limits<std::uint32_t>::max());

  std::vector<double> rows_by_length(std::ranges::max(wanted) + 1);
  double total = 0;
  for (const std::uint32_t length : wanted) {
    rows_by_length[length] += length * growth;
    total += length * growth;
  }
  const double longest_own = std::min(2 * total / tiles + 1, most_rows / tiles - 2);
  double pooled = 0;
  auto length = static_cast<std::uint32_t>(rows_by_length.size() - 1);
  for (; length > 0; --length) {
    if (length * growth <= longest_own && pooled + rows_by_length[length] > kPooledShare * total) break;
    if (length * growth <= std::min(longest_own, total / tiles)) break;
    pooled += rows_by_length[length];
  }
  const double own = std::floor(length * growth) + 1;
  const double pool = 1.5 * pooled + kSpareShare * total + kLeastPool;
  const double left = std::max(0.0, most_rows - own * tiles);
  return {static_cast<std::uint32_t>(own), static_cast<std::uint32_t>(std::min(pool, left)), left < pool};
}

}  // namespace lockstep
