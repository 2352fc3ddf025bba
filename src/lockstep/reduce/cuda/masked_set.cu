#include <algorithm>

#include "lockstep/reduce/cuda/device_state.hpp"
#include "lockstep/reduce/detail/set_selected.hpp"
#include "lockstep/reduce/device.hpp"

namespace lockstep::reduce::detail {
namespace {

constexpr int kThreads = 256;
constexpr std::size_t kBlocksPerMultiprocessor = 8;

template <class Real>
__global__ void masked_set_kernel(const __grid_constant__ MaskedSet job) {
  const std::size_t thread = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  set_selected<Real>(job, thread, job.target.length, std::size_t{gridDim.x} * kThreads);
}

}  // namespace

void run(const MaskedSet& job, DeviceState* device, cudaStream_t stream) {
  check(job);
  const std::size_t resident = kBlocksPerMultiprocessor * usable(device).multiprocessors;
  if (job.target.length == 0) return;
  launch(job.precision == Precision::float32 ? masked_set_kernel<float> : masked_set_kernel<double>,
         std::min(divide_up(job.target.length, kThreads), resident), kThreads, stream, job);
}

}  // namespace lockstep::reduce::detail
