#pragma once

// Owners of what the CUDA runtime hands out.

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace lockstep::gpu {

/// Throws Error, saying what was being done, unless the call succeeded.
void check(cudaError_t status, const char* doing);

/// A point in a stream.
class Event {
 public:
  Event();

  cudaEvent_t get() const { return event_.get(); }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

class Stream {
 public:
  /// Makes the card current too.
  explicit Stream(int card);

  cudaStream_t get() const { return stream_.get(); }

  /// Waits until it is done.
  void copy(void* to, const void* from, std::size_t bytes) const;

  /// What begins in this stream from now on waits for what has begun in the other so far.
  void follow(const Stream& other, const Event& scratch) const;

  bool is_busy() const;

 private:
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, cudaError_t (*)(cudaStream_t)> stream_{nullptr,
                                                                                              cudaStreamDestroy};
};

/// Zeroed memory on the card, or pinned memory on the host that the card can write.
class Buffer {
 public:
  Buffer() = default;
  static Buffer on_card(std::size_t bytes, const Stream& stream);
  static Buffer pinned(std::size_t bytes);

  /// On the card, and not zeroed. MPI libraries cannot show other processes the memory of a stream's pool.
  static Buffer for_messages(std::size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(memory_.get());
  }
  std::size_t bytes() const { return bytes_; }

  /// For memory on the card that is used again and again. If it must grow, what it held is lost.
  template <class T>
  T* at_least(std::size_t count, const Stream& stream) {
    if (bytes_ < count * sizeof(T)) {
      *this = {};
      *this = on_card(count * sizeof(T), stream);
    }
    return as<T>();
  }

 private:
  /// Freeing in the order of a stream does not wait for other simulations on the card.
  struct Free {
    cudaStream_t stream;  // null for memory that is not from its pool
    bool is_pinned;
    void operator()(void* memory) const;
  };

  std::unique_ptr<void, Free> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace lockstep::gpu
