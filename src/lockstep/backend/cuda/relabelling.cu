#include "lockstep/backend/cuda/relabelling.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

__global__ void relabel(std::uint32_t* words, std::size_t stride, const Record* records, const std::uint32_t* values,
                        std::uint32_t count) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  if (slot < count) words[slot * stride] = values[records[slot].index];
}

}  // namespace

void Relabeller::operator()(void* slots, std::size_t size, std::size_t offset, const Record* records,
                            std::span<const std::uint32_t> values, const Stream& stream) {
  if (values.empty()) return;
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  const auto count = static_cast<std::uint32_t>(values.size());
  auto* const on_card = values_.at_least<std::uint32_t>(count, stream);
  stream.copy(on_card, values.data(), values.size_bytes());
  relabel<<<count / kThreads + 1, kThreads, 0, stream.get()>>>(static_cast<std::uint32_t*>(slots) + offset / kWord,
                                                               size / kWord, records, on_card, count);
  check(cudaGetLastError(), "changing the atoms");
}

void* RenewedArrays::next(std::size_t bytes, const Stream& stream) {
  if (used_ == buffers_.size()) buffers_.emplace_back();
  Buffer& buffer = buffers_[used_++];
  if (buffer.bytes() < bytes)
    buffer.at_least<std::byte>(bytes + static_cast<std::size_t>(spare_ * static_cast<double>(bytes)), stream);
  return bytes == 0 ? nullptr : buffer.as<void>();
}

std::size_t RenewedArrays::bytes() const {
  std::size_t bytes = 0;
  for (const Buffer& buffer : buffers_) bytes += buffer.bytes();
  return bytes;
}

void* RenewedArrays::zeroed(std::size_t bytes, const Stream& stream) {
  void* const array = next(bytes, stream);
  if (array != nullptr) check(cudaMemsetAsync(array, 0, bytes, stream.get()), "clearing memory");
  return array;
}

const void* RenewedArrays::copy_of(const void* values, std::size_t bytes, const Stream& stream) {
  void* const array = next(bytes, stream);
  if (array != nullptr) stream.copy(array, values, bytes);
  return array;
}

}  // namespace lockstep::gpu
