// Timing on a stream, with events.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <stdexcept>

#include "report.hpp"

namespace lockstep::reduce::benchmark {

inline void must(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class DeviceTimer {
 public:
  using Call = std::function<void()>;

  DeviceTimer() {
    must(cudaStreamCreate(&stream_));
    must(cudaEventCreate(&start_));
    must(cudaEventCreate(&stop_));
  }
  ~DeviceTimer() {
    cudaEventDestroy(stop_);
    cudaEventDestroy(start_);
    cudaStreamDestroy(stream_);
  }
  DeviceTimer(const DeviceTimer&) = delete;
  DeviceTimer& operator=(const DeviceTimer&) = delete;

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// The time for each of `repeats` calls launched one after another.
  [[nodiscard]] Timed launched(const Call& call, int repeats) const {
    return [=, this] {
      must(cudaEventRecord(start_, stream_));
      for (int i = 0; i < repeats; ++i) call();
      must(cudaEventRecord(stop_, stream_));
      must(cudaEventSynchronize(stop_));
      must(cudaGetLastError());
      float milliseconds = 0;
      must(cudaEventElapsedTime(&milliseconds, start_, stop_));
      return 1e-3 * milliseconds / repeats;
    };
  }

  /// The same from a graph, which takes the host's launch cost out.
  [[nodiscard]] Timed replayed(const Call& call, int repeats) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    must(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < repeats; ++i) call();
    must(cudaStreamEndCapture(stream_, &graph));
    must(cudaGraphInstantiate(&runnable, graph, 0));
    must(cudaGraphDestroy(graph));
    const std::shared_ptr<CUgraphExec_st> owner(runnable, cudaGraphExecDestroy);
    const Timed whole = launched([owner, this] { must(cudaGraphLaunch(owner.get(), stream_)); }, 1);
    return [=] { return whole() / repeats; };
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace lockstep::reduce::benchmark
