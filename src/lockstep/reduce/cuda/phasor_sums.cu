// A block takes one group and some directions. With many directions each thread has its own; with few, several threads
// share one and split the group between them. Positions pass through shared memory, converted once for all threads.
#include <algorithm>

#include "lockstep/reduce/cuda/device_state.hpp"
#include "lockstep/reduce/detail/phasor.hpp"
#include "lockstep/reduce/detail/warp.cuh"
#include "lockstep/reduce/device.hpp"

namespace lockstep::reduce::detail {
namespace {

constexpr int kThreads = kPhasorRunLength;

template <class Real>
struct alignas(16) Element {
  Triple position;
  Real weight;
};

template <class Real>
__device__ GroupBounds block_bounds(const PhasorSums& job, GroupRange range) {
  __shared__ GroupBounds shared;
  if (threadIdx.x == 0) shared = {};
  __syncthreads();
  GroupBounds own{};
  for (std::size_t i = range.begin + threadIdx.x; i < range.end; i += kThreads) {
    own.include(triple_at<Real>(job.positions, i), weight_at<Real>(job, i));
  }
  // Capped, since the word of a NaN may round up to 2^31.
  for (int k = 0; k < 4; ++k) {
    const int largest = warp_max(static_cast<int>(min(own.high[k], 0x7fffffffU)));
    if (threadIdx.x % kWarpSize == 0) atomicMax(&shared.high[k], static_cast<std::uint32_t>(largest));
  }
  __syncthreads();
  return shared;
}

/// This thread's total over every `step`th element of the group, from `slice` on.
template <class Real>
__device__ __forceinline__ PhasorTotal add_slice(const PhasorSums& job, GroupRange range, const GroupBounds& bounds,
                                                 const Triple& direction, int slice, int step) {
  __shared__ Element<Real> staged[kPhasorRunLength];
  PhasorTotal total{};
  for (std::size_t first = range.begin; first < range.end; first += kPhasorRunLength) {
    const int length = static_cast<int>(min(range.end - first, std::size_t{kPhasorRunLength}));
    if (threadIdx.x < length) {
      const std::size_t i = first + threadIdx.x;
      staged[threadIdx.x] = {triple_at<Real>(job.positions, i), bounds.scaled<Real>(weight_at<Real>(job, i))};
    }
    __syncthreads();
    const int terms = (length - slice + step - 1) / step;
    PhasorRun<Real> run{};
#pragma unroll 4
    for (int term = 0; term < terms; ++term) {
      const Element<Real> element = staged[slice + term * step];
      run.add(direction, element.position, element.weight);
    }
    run.add_to(total, terms);
    __syncthreads();
  }
  return total;
}

/// Leaves in the first `width` threads the totals of all threads a multiple of `width` away.
__device__ void combine_slices(PhasorTotal& total, int width) {
  __shared__ PhasorTotal upper[kThreads / 2];
  for (int half = kThreads / 2; half >= width; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) upper[threadIdx.x - half] = total;
    __syncthreads();
    if (threadIdx.x < half) total = {total.sin + upper[threadIdx.x].sin, total.cos + upper[threadIdx.x].cos};
    __syncthreads();
  }
}

/// `width`, a power of two, is the number of directions in a block.
template <class Real>
__global__ void __launch_bounds__(kThreads) phasor_kernel(const __grid_constant__ PhasorSums job, int width) {
  const std::size_t pieces = divide_up(job.directions.length, width);
  for (std::size_t item = blockIdx.x; item < pieces * job.groups; item += gridDim.x) {
    const std::size_t group = item / pieces;
    const std::size_t direction = item % pieces * width + threadIdx.x % width;
    const bool exists = direction < job.directions.length;
    const GroupRange range = group_range(job, group);
    const GroupBounds bounds = block_bounds<Real>(job, range);
    const Triple r = exists ? half_turn_direction<Real>(job, direction) : Triple{};
    // The usual case apart, so that its loop has a constant step.
    PhasorTotal total = width == kThreads
                            ? add_slice<Real>(job, range, bounds, r, 0, 1)
                            : add_slice<Real>(job, range, bounds, r, threadIdx.x / width, kThreads / width);
    combine_slices(total, width);
    if (exists && threadIdx.x < width) write_phasor<Real>(job, direction, group, total, bounds);
    __syncthreads();
  }
}

}  // namespace

void run(const PhasorSums& job, DeviceState* device, cudaStream_t stream) {
  check(job);
  const std::size_t enough_blocks = std::size_t{4} * usable(device).multiprocessors;
  const std::size_t directions = job.directions.length;
  if (directions == 0 || job.groups == 0) return;
  const auto blocks_for = [&](int width) { return job.groups * divide_up(directions, width); };
  int width = kThreads;
  while (width > 1 && (width / 2U >= directions || blocks_for(width) < enough_blocks)) width /= 2;
  constexpr std::size_t kLargestGrid = 0x7fffffff;
  launch(job.precision == Precision::float32 ? phasor_kernel<float> : phasor_kernel<double>,
         std::min(blocks_for(width), kLargestGrid), kThreads, stream, job, width);
}

}  // namespace lockstep::reduce::detail
