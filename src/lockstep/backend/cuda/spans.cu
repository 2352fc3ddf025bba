#include "lockstep/backend/cuda/spans.hpp"

#include <algorithm>

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 512;
constexpr std::uint32_t kMostParts = 256;

__device__ Spans merged_over_warp(Spans spans) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    const auto from_other = [=](double value) { return __shfl_xor_sync(~0U, value, distance); };
    Spans other;
    for (int axis = 0; axis < 3; ++axis) {
      other.least[axis] = from_other(spans.least[axis]);
      other.largest[axis] = from_other(spans.largest[axis]);
    }
    other.largest_square = from_other(spans.largest_square);
    spans.merge(other);
  }
  return spans;
}

__global__ void find_spans(AtomsOnCard from, std::uint32_t count, AtomVector vector, Spans* parts) {
  const double* const planes = vector == AtomVector::velocity ? from.velocities : from.forces;
  Spans spans;
  for (std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x; slot < count; slot += gridDim.x * kThreads) {
    if (from.records[slot].index >= from.owned) continue;
    if (vector == AtomVector::position) {
      spans.add(math::bit_cast<Site>(TwoHalves{{from.sites[slot], from.sites[slot + from.stride]}}).position);
    } else {
      spans.add({planes[slot], planes[slot + from.stride], planes[slot + 2 * from.stride]});
    }
  }
  // Raw storage, since __shared__ variables cannot have constructors.
  __shared__ double storage[kThreads / kWarp * sizeof(Spans) / sizeof(double)];
  auto* const of_warps = reinterpret_cast<Spans*>(storage);
  spans = merged_over_warp(spans);
  if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = spans;
  __syncthreads();
  if (threadIdx.x >= kWarp) return;
  spans = merged_over_warp(of_warps[threadIdx.x % (kThreads / kWarp)]);
  if (threadIdx.x == 0) parts[blockIdx.x] = spans;
}

}  // namespace

Spans SpanFinder::operator()(const AtomsOnCard& from, std::uint32_t count, AtomVector vector, const Stream& stream) {
  if (parts_.bytes() == 0) parts_ = Buffer::pinned(kMostParts * sizeof(Spans));
  const std::uint32_t blocks = std::min(count / (2 * kThreads) + 1, std::uint32_t{kMostParts});
  find_spans<<<blocks, kThreads, 0, stream.get()>>>(from, count, vector, parts_.as<Spans>());
  check(cudaGetLastError(), "measuring the atoms");
  check(cudaStreamSynchronize(stream.get()), "measuring the atoms");
  Spans spans;
  for (std::uint32_t block = 0; block < blocks; ++block) spans.merge(parts_.as<Spans>()[block]);
  return spans;
}

}  // namespace lockstep::gpu
