// One kernel for every exact reduction. The tiles of all the vectors in a batch form one sequence, which the blocks
// split evenly, so the shape of the batch does not unbalance the work.
#include <algorithm>

#include "lockstep/reduce/cuda/block_sums.cuh"
#include "lockstep/reduce/cuda/device_state.hpp"
#include "lockstep/reduce/cuda/thread_sum.cuh"
#include "lockstep/reduce/cuda/tile.cuh"
#include "lockstep/reduce/device.hpp"

#ifndef TUNE_BYTES
#define TUNE_BYTES 64
#endif
#ifndef TUNE_BLOCKS
#define TUNE_BLOCKS 4
#endif

namespace lockstep::reduce::detail {
namespace {

struct Plan {
  std::size_t tiles_per_vector;
  std::size_t tiles_per_block;
  bool packed;
  MeetingPoint* meeting_points;
};

/// `Kind` is values, squares or products, of elements that are `Width` reals.
template <class RealType, Terms Kind, int Width>
class Summation {
 public:
  using Real = RealType;
  static constexpr int kFactors = Kind == Terms::values ? 1 : 2;
  static constexpr int kSums = Kind == Terms::squares ? 1 : Width;
  static constexpr int kBlocksPerMultiprocessor = kSums * kFactors >= 3 ? 3 : TUNE_BLOCKS;
  static constexpr int kElementBytes = sizeof(Real) * (Width == 3 ? 4 : Width) * (Kind == Terms::products ? 2 : 1);
  static constexpr int kPerThread = std::clamp(TUNE_BYTES / kElementBytes, 4, 32);
  using Loaded = Share<Real, Width, kPerThread>;
  using Shared = BlockSums<kFactors, kSums>;
  static constexpr int kTileLength = Loaded::kTileLength;

  __device__ __forceinline__ void add_tile(Shared& shared, const Reduction& job, bool packed, std::size_t vector,
                                           std::size_t tile) {
    // -0 is the only padding that changes no sum. Times +0 it stays -0.
    constexpr Real kPadding = -0.0;
    const std::size_t first = tile * kTileLength;
    const int length = static_cast<int>(min(job.x.length - first, std::size_t{kTileLength}));
    Loaded x;
    Loaded y;
    if (packed && length == kTileLength) {
      x.load_packed(job.x, vector * job.pitch + first * Width);
      if constexpr (Kind == Terms::products) y.load_packed(job.y, first * Width);
    } else {
      x.load_strided(job.x, vector * job.pitch + first * job.x.stride, length, kPadding);
      if constexpr (Kind == Terms::products) y.load_strided(job.y, first * job.y.stride, length, 0);
      if (Kind == Terms::values && job.masked) {
        selected_ += x.select(job.mask.words + first, job.mask.bits, length, kPadding);
      }
    }

    if constexpr (Kind == Terms::products && Width == 2) {
      add_complex_products(shared, x, y, job.terms == Terms::conjugate_products, length);
    } else {
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        sums_[k % kSums].add(shared.tables[k % kSums], x.part[k], Kind == Terms::products ? y.part[k] : x.part[k]);
      }
    }
  }

  __device__ __forceinline__ void hand_over(Shared& shared, const Reduction& job) {
#pragma unroll
    for (int k = 0; k < kSums; ++k) {
      sums_[k].flush(shared.tables[k]);
      warp_add_flags(shared.totals[k], sums_[k].flags());
    }
    if (Kind == Terms::values && job.masked) {
      const std::int64_t selected = warp_total(selected_);
      if (threadIdx.x % kWarpSize == 0) atomic_add(shared.selected, selected);
    }
    __syncthreads();
  }

 private:
  __device__ __forceinline__ void add_complex_products(Shared& shared, const Loaded& x, const Loaded& y, bool conjugate,
                                                       int length) {
    // x's imaginary part enters one sum as it is and the other negated. Conjugation swaps the two.
    Real for_real[kPerThread];
    Real for_imag[kPerThread];
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
      const Real plain = x.part[1][i];
      const Real negated = Loaded::index_of(i) < length ? -plain : plain;  // padding must stay -0
      for_real[i] = conjugate ? plain : negated;
      for_imag[i] = conjugate ? negated : plain;
    }
    sums_[0].add(shared.tables[0], x.part[0], y.part[0]);
    sums_[0].add(shared.tables[0], for_real, y.part[1]);
    sums_[1].add(shared.tables[1], x.part[0], y.part[1]);
    sums_[1].add(shared.tables[1], for_imag, y.part[0]);
  }

  ThreadSum<Real, kFactors> sums_[kSums];
  std::int64_t selected_ = 0;
};

template <class Sum>
__global__ void __launch_bounds__(kBlockThreads, Sum::kBlocksPerMultiprocessor)
    reduction_kernel(const __grid_constant__ Reduction job, const __grid_constant__ Plan plan) {
  __shared__ typename Sum::Shared shared;
  const std::size_t begin = blockIdx.x * plan.tiles_per_block;
  const std::size_t end = min(begin + plan.tiles_per_block, job.count * plan.tiles_per_vector);

  for (std::size_t vector = job.count == 1 ? 0 : begin / plan.tiles_per_vector;; ++vector) {
    const std::size_t vector_begin = vector * plan.tiles_per_vector;
    const std::size_t vector_end = vector_begin + plan.tiles_per_vector;
    shared.clear();
    Sum sum;
    const std::size_t last = min(end, vector_end) - vector_begin;
#pragma unroll 1
    for (std::size_t tile = max(begin, vector_begin) - vector_begin; tile < last; ++tile) {
      sum.add_tile(shared, job, plan.packed, vector, tile);
    }
    sum.hand_over(shared, job);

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
  // An empty vector still takes a tile, so that some block writes its result.
  const std::size_t tiles_per_vector = std::max<std::size_t>(divide_up(job.x.length, Sum::kTileLength), 1);
  const std::size_t tiles = tiles_per_vector * job.count;
  std::size_t blocks = std::size_t{Sum::kBlocksPerMultiprocessor} * device.multiprocessors;
#ifdef TUNE_WAVES
  if (job.count == 1 && tiles > blocks * 64) blocks *= atoi(getenv("WAVES"));
#endif
  const std::size_t tiles_per_block = divide_up(tiles, blocks);
  const bool packed = !job.masked && is_packed(job.x, job.pitch, job.precision) &&
                      (job.y.components == 0 || is_packed(job.y, 0, job.precision));
  launch(reduction_kernel<Sum>, divide_up(tiles, tiles_per_block), kBlockThreads, stream, job,
         Plan{tiles_per_vector, tiles_per_block, packed, device.meeting_points});
}

template <class Real>
auto launcher_for(const Reduction& job) {
  const int width = job.x.components;
#ifdef TUNE_WAVES
  if (job.terms == Terms::squares) return launch_reduction<Summation<Real, Terms::squares, 1>>;
  if (job.terms != Terms::values) return launch_reduction<Summation<Real, Terms::products, 1>>;
  if (width == 1) return launch_reduction<Summation<Real, Terms::values, 1>>;
  return launch_reduction<Summation<Real, Terms::values, 2>>;
#else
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
#endif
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
