// What the device reductions are measured against. All pointers are device memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <span>

namespace lockstep::reduce::benchmark {

template <class Real>
cudaError_t cub_sum(std::span<std::byte> scratch, const Real* x, int length, Real* result, cudaStream_t stream);

template <class Real>
cudaError_t cub_dot(std::span<std::byte> scratch, const Real* x, const Real* y, int length, Real* result,
                    cudaStream_t stream);

/// Positions and directions are interleaved triples; every station has the same number of elements.
struct Beams {
  const float* positions;
  const float* directions;
  int elements;
  int stations;
  int direction_count;
  float2* results;
};

/// One block for each sum, and one launch for each direction.
void sincosf_by_direction(const Beams& beams, cudaStream_t stream);
/// The same kernel, with all the directions in one launch.
void sincosf_block_batch(const Beams& beams, cudaStream_t stream);
/// One launch with a thread for each sum, which needs no reduction between threads.
void sincosf_thread_batch(const Beams& beams, cudaStream_t stream);

}  // namespace lockstep::reduce::benchmark
