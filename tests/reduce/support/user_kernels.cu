#include "lockstep/reduce/collective.cuh"
#include "support/user_kernels.hpp"

namespace lockstep::reduce::test {
namespace {

// Two-dimensional, so that a warp is not a row of the block.
constexpr dim3 kBlock(8, 12);
constexpr int kThreads = 96;
constexpr int kBlocks = 7;

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__global__ void add_kernel(Scope scope, const double* x, const double* y, std::size_t length, Totals* totals) {
  __shared__ Totals parts[kThreads / 32];
  Totals& part = parts[scope == Scope::block ? 0 : rank() / 32];
  if (scope == Scope::block) {
    block_clear(part.values);
    block_clear(part.products);
  } else {
    warp_clear(part.values);
    warp_clear(part.products);
  }
  for (std::size_t first = blockIdx.x * kThreads; first < length; first += kBlocks * kThreads) {
    const std::size_t i = first + rank();
    const double a = i < length ? x[i] : -0.0;
    const double b = i < length ? y[i] : 0.0;
    if (scope == Scope::block) {
      block_add(part.values, a);
      block_add_product(part.products, a, b);
    } else if (scope == Scope::warp) {
      warp_add(totals->values, a);  // straight to global memory
      warp_add_product(part.products, a, b);
    } else {
      for (int turn = 0; turn < 32; ++turn, __syncwarp()) {
        if (turn != rank() % 32) continue;
        part.values.add(a);
        part.products.add_product(a, b);
      }
    }
  }
  if (scope == Scope::block) {
    block_merge(totals->values, part.values);
    block_merge(totals->products, part.products);
  } else {
    warp_merge(totals->values, part.values);
    warp_merge(totals->products, part.products);
  }
}

template <class Sum>
__device__ double rounded(Scope scope, const Sum& sum) {
  if (scope == Scope::thread) return sum.round();
  return scope == Scope::warp ? warp_round(sum) : block_round(sum);
}

__global__ void round_kernel(Scope scope, const Totals* totals, double* results) {
  results[2 * threadIdx.x] = rounded(scope, totals->values);
  results[2 * threadIdx.x + 1] = rounded(scope, totals->products);
}

}  // namespace

void add_in_kernel(Scope scope, const double* x, const double* y, std::size_t length, Totals* totals) {
  add_kernel<<<kBlocks, kBlock>>>(scope, x, y, length, totals);
}

void round_in_kernel(Scope scope, const Totals* totals, double* results) {
  round_kernel<<<1, kRoundingThreads>>>(scope, totals, results);
}

}  // namespace lockstep::reduce::test
