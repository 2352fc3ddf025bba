#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace lockstep::test {

inline double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

inline std::vector<double> squared_deviations(std::span<const double> values, double centre) {
  std::vector<double> squares;
  squares.reserve(values.size());
  for (const double value : values) squares.push_back((value - centre) * (value - centre));
  return squares;
}

inline double root_mean_square(std::span<const double> values, double centre = 0) {
  return std::sqrt(mean(squared_deviations(values, centre)));
}

/// The means of equal stretches of a series. What is left over at its end is dropped.
inline std::vector<double> block_means(std::span<const double> series, std::size_t blocks) {
  const std::size_t length = series.size() / blocks;
  std::vector<double> means(blocks);
  for (std::size_t block = 0; block < blocks; ++block) means[block] = mean(series.subspan(block * length, length));
  return means;
}

/// Of the mean of a series whose correlations die out well within a fortieth of its length.
inline double standard_error(std::span<const double> series) {
  constexpr std::size_t kBlocks = 40;
  const std::vector<double> means = block_means(series, kBlocks);
  return root_mean_square(means, mean(means)) / std::sqrt(kBlocks - 1.0);
}

}  // namespace lockstep::test
