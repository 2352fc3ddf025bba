// Seeded inputs, each kind aimed at a different path or limit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lockstep::reduce::test {

enum class Sample {
  uniform,
  mean_removed,
  wide,         // over half of the exponents
  any_finite,   // over all of them
  cancelling,   // wide pairs that cancel, and one tiny value
  subnormal,    // around the smallest normal number
  huge,         // sums and products overflow
  drifting,     // the scale moves along the array
  window_edge,  // sizes just inside and outside what one window holds
  sparse,       // mostly zeros of either sign
  saturating,   // all bits set and one sign, for the most carries
  non_finite,   // uniform, with an infinity or a NaN or two
};

inline constexpr std::array kSamples{Sample::uniform,     Sample::mean_removed, Sample::wide,       Sample::any_finite,
                                     Sample::cancelling,  Sample::subnormal,    Sample::huge,       Sample::drifting,
                                     Sample::window_edge, Sample::sparse,       Sample::saturating, Sample::non_finite};

/// `T` is float, double or their std::complex.
template <class T>
std::vector<T> draw(Sample kind, std::size_t length, std::uint64_t seed);

}  // namespace lockstep::reduce::test
