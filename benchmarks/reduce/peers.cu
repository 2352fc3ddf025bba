#include <thrust/iterator/counting_iterator.h>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

#include "peers.hpp"

namespace lockstep::reduce::benchmark {
namespace {

constexpr int kThreads = 128;

template <class Real>
struct ProductAt {
  __device__ Real operator()(int i) const { return x[i] * y[i]; }
  const Real* x;
  const Real* y;
};

struct AddPairs {
  __device__ float2 operator()(float2 a, float2 b) const { return {a.x + b.x, a.y + b.y}; }
};

/// Every `step`th element of a station, from `first` on.
__device__ float2 beam_part(const Beams& beams, int direction, int station, int first, int step) {
  const float3 r = reinterpret_cast<const float3*>(beams.directions)[direction];
  const float3* positions = reinterpret_cast<const float3*>(beams.positions) + station * beams.elements;
  float2 total{0, 0};
  for (int i = first; i < beams.elements; i += step) {
    const float3 p = positions[i];
    float2 term;
    sincosf(fmaf(r.z, p.z, fmaf(r.y, p.y, r.x * p.x)), &term.x, &term.y);
    total = AddPairs{}(total, term);
  }
  return total;
}

__global__ void block_for_each_sum(Beams beams, int first_direction) {
  using BlockReduce = cub::BlockReduce<float2, kThreads>;
  __shared__ BlockReduce::TempStorage scratch;
  const int direction = first_direction + blockIdx.y;
  const float2 part = beam_part(beams, direction, blockIdx.x, threadIdx.x, kThreads);
  const float2 total = BlockReduce(scratch).Reduce(part, AddPairs{});
  if (threadIdx.x == 0) beams.results[direction * beams.stations + blockIdx.x] = total;
}

__global__ void thread_for_each_sum(Beams beams) {
  const int direction = blockIdx.y * kThreads + threadIdx.x;
  if (direction >= beams.direction_count) return;
  beams.results[direction * beams.stations + blockIdx.x] = beam_part(beams, direction, blockIdx.x, 0, 1);
}

}  // namespace

template <class Real>
cudaError_t cub_sum(std::span<std::byte> scratch, const Real* x, int length, Real* result, cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  return cub::DeviceReduce::Sum(scratch.data(), bytes, x, result, length, stream);
}

template <class Real>
cudaError_t cub_dot(std::span<std::byte> scratch, const Real* x, const Real* y, int length, Real* result,
                    cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  return cub::DeviceReduce::TransformReduce(scratch.data(), bytes, thrust::counting_iterator<int>(0), result, length,
                                            cuda::std::plus<>{}, ProductAt<Real>{x, y}, Real{0}, stream);
}

template cudaError_t cub_sum(std::span<std::byte>, const float*, int, float*, cudaStream_t);
template cudaError_t cub_sum(std::span<std::byte>, const double*, int, double*, cudaStream_t);
template cudaError_t cub_dot(std::span<std::byte>, const float*, const float*, int, float*, cudaStream_t);
template cudaError_t cub_dot(std::span<std::byte>, const double*, const double*, int, double*, cudaStream_t);

void sincosf_by_direction(const Beams& beams, cudaStream_t stream) {
  for (int direction = 0; direction < beams.direction_count; ++direction) {
    block_for_each_sum<<<beams.stations, kThreads, 0, stream>>>(beams, direction);
  }
}

void sincosf_block_batch(const Beams& beams, cudaStream_t stream) {
  block_for_each_sum<<<dim3(beams.stations, beams.direction_count), kThreads, 0, stream>>>(beams, 0);
}

void sincosf_thread_batch(const Beams& beams, cudaStream_t stream) {
  const dim3 grid(beams.stations, (beams.direction_count + kThreads - 1) / kThreads);
  thread_for_each_sum<<<grid, kThreads, 0, stream>>>(beams);
}

}  // namespace lockstep::reduce::benchmark
