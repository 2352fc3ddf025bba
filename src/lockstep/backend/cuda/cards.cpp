#include "lockstep/backend/cuda/cards.hpp"

#include <cuda_runtime.h>

namespace lockstep {

GpuSurvey survey_gpus() {
  GpuSurvey survey;
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    survey.why_none = driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status);
    return survey;
  }
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, index);
    GpuInfo card{index, properties.name, 10 * properties.major + properties.minor, 0, properties.totalGlobalMem};
    // A card that another process holds alone cannot be asked, and has nothing free for us.
    if (cudaSetDevice(index) == cudaSuccess) cudaMemGetInfo(&card.free_bytes, &card.total_bytes);
    survey.cards.push_back(card);
  }
  cudaGetLastError();
  return survey;
}

int gpu_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

}  // namespace lockstep
