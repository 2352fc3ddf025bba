// The benchmark's inputs, as a function of the index so that host and device can both make them.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "lockstep/reduce/detail/encoding.hpp"

namespace lockstep::reduce::benchmark {

enum class Data { uniform, mean_removed, wide };

inline constexpr std::array kAllData{Data::uniform, Data::mean_removed, Data::wide};

inline const char* name_of(Data data) {
  return data == Data::uniform ? "uniform" : (data == Data::mean_removed ? "mean-removed" : "wide-range");
}

/// In [0, 1), from the SplitMix64 generator.
LOCKSTEP_REDUCE_INLINE double unit_random(std::uint64_t index) {
  std::uint64_t z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return static_cast<double>(z ^ z >> 31) * 0x1p-64;
}

/// Before any mean is removed. Wide-range data spans 1e-150 to 1e150 with both signs, or 1e-15 to 1e15 in float32.
template <class Real>
LOCKSTEP_REDUCE_INLINE Real sample(Data data, std::uint64_t index) {
  const double u = unit_random(2 * index);
  if (data != Data::wide) return static_cast<Real>(u);
  const double size = std::pow(10.0, (2 * u - 1) * (sizeof(Real) == sizeof(double) ? 150 : 15));
  return static_cast<Real>(unit_random(2 * index + 1) < 0.5 ? -size : size);
}

}  // namespace lockstep::reduce::benchmark
