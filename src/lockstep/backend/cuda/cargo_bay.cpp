#include "lockstep/backend/cuda/cargo_bay.hpp"

namespace lockstep::gpu {
namespace {

constexpr const char* kExchanging = "exchanging atoms";

}  // namespace

CargoBay::~CargoBay() {
  cudaStreamSynchronize(copies_.get());
  cudaStreamSynchronize(kernels_.get());
}

void CargoBay::reserve(std::size_t outgoing_bytes, std::size_t incoming_bytes) {
  check(cudaStreamSynchronize(kernels_.get()), kExchanging);
  grow(out_, outgoing_bytes);
  grow(in_, incoming_bytes);
}

void CargoBay::grow(Hold& hold, std::size_t bytes) const {
  if (bytes <= hold.on_card.bytes()) return;
  // Pinning is slow, and a halo changes at every migration.
  bytes += bytes / 2;
  hold = {};
  hold.on_card = Buffer::for_messages(bytes);
  if (!sends_from_card_) hold.pinned = Buffer::pinned(bytes);
}

void CargoBay::dispatch(std::size_t bytes) {
  copies_.follow(kernels_, event_);
  if (sends_from_card_ || bytes == 0) return;
  check(cudaMemcpyAsync(out_.pinned.as<void>(), packed(), bytes, cudaMemcpyDeviceToHost, copies_.get()), kExchanging);
}

void CargoBay::wait() const { check(cudaStreamSynchronize(copies_.get()), kExchanging); }

void CargoBay::admit(std::size_t bytes) {
  if (sends_from_card_ || bytes == 0) return;
  check(cudaMemcpyAsync(in_.on_card.as<void>(), incoming(), bytes, cudaMemcpyHostToDevice, copies_.get()), kExchanging);
  kernels_.follow(copies_, event_);
}

}  // namespace lockstep::gpu
