#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lockstep {

struct GpuInfo {
  int index = 0;
  std::string name;
  int compute_capability = 0;  ///< 90 for sm_90
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
};

struct GpuSurvey {
  std::vector<GpuInfo> cards;
  std::string why_none;  ///< such as a missing driver, or a build without CUDA
};

/// Starts the driver on every card to ask for its memory, which takes a moment.
GpuSurvey survey_gpus();

/// How many cards there are, without starting any.
int gpu_count();

}  // namespace lockstep
