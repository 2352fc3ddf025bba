// One kernel for every exact reduction.
#include "lockstep/reduce/cuda/plan.hpp"
#include "lockstep/reduce/cuda/summation.cuh"
#include "lockstep/reduce/device.hpp"

namespace lockstep::reduce::detail {
namespace {

constexpr int kWarpsPerBlock = kBlockThreads / kWarpSize;

/// Adds tiles [begin, end) of a vector to the block's shared memory.
template <class Sum>
__device__ __forceinline__ void add_tiles(typename Sum::Shared& shared, const Reduction& job, const Plan& plan,
                                          std::size_t vector, std::ptrdiff_t begin, std::ptrdiff_t end) {
  const auto offset = static_cast<std::ptrdiff_t>(vector * job.pitch);
  const auto start = reinterpret_cast<std::uintptr_t>(static_cast<const typename Sum::Real*>(job.x.data[0]) + offset);
  const std::ptrdiff_t lead = (static_cast<unsigned>(start) & plan.lead_mask) / Sum::kElementBytes;
  const std::ptrdiff_t last = min(end * Sum::kTileLength - lead, static_cast<std::ptrdiff_t>(job.x.length));
  std::ptrdiff_t first = (begin + threadIdx.x / kWarpSize) * Sum::kTileLength - lead;
  shared.clear();
  Sum sum;
#pragma unroll 1
  for (; first < last; first += kWarpsPerBlock * Sum::kTileLength) {
    sum.add_tile(shared, job, plan.packed, offset, first);
  }
  sum.hand_over(shared, job);
}

template <class Sum>
__global__ void __launch_bounds__(kBlockThreads, Sum::kBlocksPerMultiprocessor)
    reduction_kernel(const __grid_constant__ Reduction job, const __grid_constant__ Plan plan) {
  __shared__ typename Sum::Shared shared;
  const std::size_t begin = blockIdx.x * plan.tiles_per_block;
  const std::size_t end = min(begin + plan.tiles_per_block, job.count * plan.tiles_per_vector);

  for (std::size_t vector = job.count == 1 ? 0 : begin / plan.tiles_per_vector;; ++vector) {
    const std::size_t vector_begin = vector * plan.tiles_per_vector;
    const std::size_t vector_end = vector_begin + plan.tiles_per_vector;
    add_tiles<Sum>(shared, job, plan, vector, max(begin, vector_begin) - vector_begin,
                   min(end, vector_end) - vector_begin);

    bool complete = true;
    if (begin <= vector_begin && vector_end <= end) {
      shared.collect();
    } else {
      // A block starts at most one vector that it does not finish, so that block's number picks the meeting point.
      const std::size_t first_block = job.count == 1 ? 0 : vector_begin / plan.tiles_per_block;
      const std::size_t end_block = job.count == 1 ? gridDim.x : divide_up(vector_end, plan.tiles_per_block);
      complete = shared.collect_at(plan.meeting_points[first_block], end_block - first_block);
    }
    if (complete) shared.template write_results<typename Sum::Real>(job, vector);
    if (vector_end >= end) return;
    __syncthreads();
  }
}

template <class Sum>
void launch_reduction(const Reduction& job, const DeviceState& device, cudaStream_t stream) {
  static_assert(Sum::kBlocksPerMultiprocessor <= kMostBlocksPerMultiprocessor);
  const Plan plan = make_plan(job, Sum::kTileLength, Sum::kBlocksPerMultiprocessor, device);
  launch(reduction_kernel<Sum>, plan.blocks, kBlockThreads, stream, job, plan);
}

template <class Real>
auto launcher_for(const Reduction& job) {
  const int width = job.x.components;
  if (job.terms == Terms::squares) {
    return width == 1 ? launch_reduction<Summation<Real, Terms::squares, 1>>
                      : launch_reduction<Summation<Real, Terms::squares, 2>>;
  }
  if (job.terms != Terms::values) {
    return width == 1 ? launch_reduction<Summation<Real, Terms::products, 1>>
                      : launch_reduction<Summation<Real, Terms::products, 2>>;
  }
  if (width == 1) return launch_reduction<Summation<Real, Terms::values, 1>>;
  if (width == 2) return launch_reduction<Summation<Real, Terms::values, 2>>;
  if (width == 3) return launch_reduction<Summation<Real, Terms::values, 3>>;
  return launch_reduction<Summation<Real, Terms::values, 4>>;
}

}  // namespace

void run(const Reduction& job, DeviceState* device, cudaStream_t stream) {
  check(job);
  const DeviceState& state = usable(device);
  if (job.count == 0) return;
  const Reduction flat = flattened(job);
  (job.precision == Precision::float32 ? launcher_for<float>(flat) : launcher_for<double>(flat))(flat, state, stream);
}

}  // namespace lockstep::reduce::detail
