// Kernels as a user of collective.cuh would write them. All pointers are device memory.
#pragma once

#include <cstddef>

#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::reduce::test {

enum class Scope { thread, warp, block };

struct Totals {
  Accumulator values;
  ProductAccumulator products;
};

/// Adds the x[i] and the x[i] * y[i] to `totals`, through partial sums of that scope.
void add_in_kernel(Scope scope, const double* x, const double* y, std::size_t length, Totals* totals);

inline constexpr int kRoundingThreads = 64;

/// Each of `kRoundingThreads` threads writes the rounded values, then the rounded products.
void round_in_kernel(Scope scope, const Totals* totals, double* results);

}  // namespace lockstep::reduce::test
