#include "lockstep/backend/cuda/resources.hpp"

#include <fmt/core.h>

#include <cstring>

#include "lockstep/numerics/error.hpp"

namespace lockstep::gpu {
namespace {

[[noreturn]] void refuse_for_memory(std::size_t bytes) {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  cudaGetLastError();
  cudaMemGetInfo(&free_bytes, &total_bytes);
  const auto gigabytes = [](std::size_t count) { return static_cast<double>(count) / 1e9; };
  throw Error(fmt::format(
      "this run needs at least another {:.3g} GB on the GPU, which has {:.3g} of {:.3g} GB free; use fewer atoms, a "
      "shorter cutoff, or `--device cpu`",
      gigabytes(bytes), gigabytes(free_bytes), gigabytes(total_bytes)));
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(fmt::format("the GPU failed while {}: {}", doing, cudaGetErrorString(status)));
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "starting");
  event_.reset(event);
}

Stream::Stream(int card) {
  check(cudaSetDevice(card), "starting");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting");
  stream_.reset(stream);
}

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, get()), "copying");
  check(cudaStreamSynchronize(get()), "copying");
}

void Stream::follow(const Stream& other, const Event& scratch) const {
  check(cudaEventRecord(scratch.get(), other.get()), "ordering its work");
  check(cudaStreamWaitEvent(get(), scratch.get()), "ordering its work");
}

bool Stream::is_busy() const {
  const cudaError_t status = cudaStreamQuery(get());
  status == cudaErrorNotReady ? void(cudaGetLastError()) : check(status, "running the kernel");
  return status == cudaErrorNotReady;
}

void Buffer::Free::operator()(void* memory) const {
  stream != nullptr ? cudaFreeAsync(memory, stream) : is_pinned ? cudaFreeHost(memory) : cudaFree(memory);
}

Buffer Buffer::on_card(std::size_t bytes, const Stream& stream) {
  Buffer buffer;
  if (bytes == 0) return buffer;
  void* memory = nullptr;
  const cudaError_t status = cudaMallocAsync(&memory, bytes, stream.get());
  if (status == cudaErrorMemoryAllocation) refuse_for_memory(bytes);
  check(status, "allocating memory");
  buffer.memory_ = {memory, Free{stream.get(), false}};
  buffer.bytes_ = bytes;
  check(cudaMemsetAsync(memory, 0, bytes, stream.get()), "clearing memory");
  return buffer;
}

Buffer Buffer::for_messages(std::size_t bytes) {
  Buffer buffer;
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) refuse_for_memory(bytes);
  check(status, "allocating memory");
  buffer.memory_ = {memory, Free{nullptr, false}};
  buffer.bytes_ = bytes;
  return buffer;
}

Buffer Buffer::pinned(std::size_t bytes) {
  Buffer buffer;
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "pinning host memory");
  buffer.memory_ = {memory, Free{nullptr, true}};
  buffer.bytes_ = bytes;
  std::memset(memory, 0, bytes);
  return buffer;
}

}  // namespace lockstep::gpu
