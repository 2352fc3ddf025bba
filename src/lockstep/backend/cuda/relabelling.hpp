#pragma once

// Changes to the atoms and links that a card holds, in the middle of a run.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"

namespace lockstep::gpu {

class Relabeller {
 public:
  /// Sets the word at `offset` in each slot's `size` bytes, from values by index.
  void operator()(void* slots, std::size_t size, std::size_t offset, const Record* records,
                  std::span<const std::uint32_t> values, const Stream& stream);

 private:
  Buffer values_;
};

/// Memory for a series of arrays that is replaced again and again by a like one.
class RenewedArrays {
 public:
  /// An array that must grow gets this share more than it needs.
  explicit RenewedArrays(double spare) : spare_(spare) {}

  /// The arrays that were handed out are given up.
  void begin() { used_ = 0; }

  /// Null for no bytes.
  void* zeroed(std::size_t bytes, const Stream& stream);
  const void* copy_of(const void* values, std::size_t bytes, const Stream& stream);

  std::size_t bytes() const;

 private:
  void* next(std::size_t bytes, const Stream& stream);

  const double spare_;
  std::vector<Buffer> buffers_;
  std::size_t used_ = 0;
};

}  // namespace lockstep::gpu
