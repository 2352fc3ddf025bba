#include <algorithm>
#include <cstring>
#include <string>

#include "lockstep/reduce/cuda/device_state.hpp"
#include "lockstep/reduce/device.hpp"

namespace lockstep::reduce {
namespace {

void release(detail::DeviceState* state) {
  cudaFree(state->meeting_points);
  cudaFreeHost(state->host_results);
  delete state;
}

}  // namespace

bool device::is_available() {
  int devices = 0;
  return cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;
}

device::Workspace::Workspace() : state_(new detail::DeviceState, release) {
  using namespace detail;
  check_cuda(cudaGetDevice(&state_->device));
  check_cuda(cudaDeviceGetAttribute(&state_->multiprocessors, cudaDevAttrMultiProcessorCount, state_->device));
  const std::size_t bytes = sizeof(MeetingPoint) * kMostBlocksPerMultiprocessor * state_->multiprocessors;
  check_cuda(cudaMalloc(&state_->meeting_points, bytes));
  check_cuda(cudaHostAlloc(&state_->host_results, DeviceState::kHostResultBytes, cudaHostAllocMapped));
  // Finished before we return, since the first call may come on any stream.
  check_cuda(cudaMemsetAsync(state_->meeting_points, 0, bytes, cudaStreamPerThread));
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread));
}

namespace detail {

void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw device::Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

const DeviceState& usable(const DeviceState* state) {
  if (state == nullptr) throw std::invalid_argument("the workspace has been moved from");
  int current = 0;
  check_cuda(cudaGetDevice(&current));
  require(current == state->device, "the workspace belongs to another device than the current one");
  return *state;
}

void run_blocking(const Reduction& job, DeviceState* device, cudaStream_t stream) {
  check(job);
  const std::size_t real = size_of(job.precision);
  const std::size_t most = DeviceState::kHostResultBytes / real;
  Reduction piece = job;
  piece.result = usable(device).host_results;
  for (std::size_t first = 0; first < job.count; first += most) {
    piece.count = std::min(most, job.count - first);
    for (int k = 0; k < job.x.components; ++k) {
      piece.x.data[k] = static_cast<const char*>(job.x.data[k]) + first * job.pitch * real;
    }
    run(piece, device, stream);
    check_cuda(cudaStreamSynchronize(stream));
    std::memcpy(static_cast<char*>(job.result) + first * real, piece.result, piece.count * real);
  }
}

}  // namespace detail
}  // namespace lockstep::reduce
