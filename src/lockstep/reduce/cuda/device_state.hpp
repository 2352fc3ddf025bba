// What a workspace holds.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "lockstep/reduce/detail/limbs.hpp"
#include "lockstep/reduce/detail/request.hpp"

namespace lockstep::reduce::detail {

/// Where the blocks that share a vector add up their parts. It is all zero between launches: the last block clears it.
struct MeetingPoint {
  std::int64_t limbs[kMaxComponents * Limbs<1>::kCount];  // or those of two product sums
  std::uint32_t flags[kMaxComponents];
  std::int64_t selected;
  std::uint32_t arrived;
};

/// No reduction keeps more blocks than this on a multiprocessor.
inline constexpr int kMostBlocksPerMultiprocessor = 4;

struct DeviceState {
  static constexpr std::size_t kHostResultBytes = 1 << 16;

  int device = 0;
  int multiprocessors = 0;
  MeetingPoint* meeting_points = nullptr;  // one for each block that can be resident
  void* host_results = nullptr;            // pinned, so that a kernel can write it
};

/// Throws `device::Error` unless `status` is success.
void check_cuda(cudaError_t status);

/// Throws std::invalid_argument unless the workspace can be used on the current device.
const DeviceState& usable(const DeviceState* state);

/// Unlike <<< >>>, this reports the launch's own status and leaves the caller's last CUDA error alone.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), std::size_t blocks, int threads, cudaStream_t stream,
            Parameters... arguments) {
  void* pointers[] = {&arguments...};
  check_cuda(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(static_cast<unsigned>(blocks)), dim3(threads),
                              pointers, 0, stream));
}

LOCKSTEP_REDUCE_INLINE std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

}  // namespace lockstep::reduce::detail
