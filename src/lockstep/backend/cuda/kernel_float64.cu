#include "lockstep/backend/cuda/step_kernel.cuh"

namespace lockstep::gpu {

template <>
const void* step_kernel<double>() {
  return reinterpret_cast<const void*>(run_steps<double>);
}

}  // namespace lockstep::gpu
