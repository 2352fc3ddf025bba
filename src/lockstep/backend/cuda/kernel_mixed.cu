#include "lockstep/backend/cuda/step_kernel.cuh"

namespace lockstep::gpu {

template <>
const void* step_kernel<float>() {
  return reinterpret_cast<const void*>(run_steps<float>);
}

}  // namespace lockstep::gpu
