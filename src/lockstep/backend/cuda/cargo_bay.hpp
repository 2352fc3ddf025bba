#pragma once

#include <cstddef>

#include "lockstep/backend/cuda/resources.hpp"

namespace lockstep::gpu {

/// A domain's halo, between its kernels and its messages. Unless those take memory on the card, it is copied through
/// pinned memory in a stream of its own, so that the kernels' stream can go on meanwhile.
class CargoBay {
 public:
  CargoBay(int card, const Stream& kernels, bool sends_from_card)
      : kernels_(kernels), copies_(card), sends_from_card_(sends_from_card) {}
  ~CargoBay();

  /// What it held is lost.
  void reserve(std::size_t outgoing_bytes, std::size_t incoming_bytes);

  // For messages.
  const std::byte* outgoing() const { return (sends_from_card_ ? out_.on_card : out_.pinned).as<std::byte>(); }
  std::byte* incoming() const { return (sends_from_card_ ? in_.on_card : in_.pinned).as<std::byte>(); }

  // For kernels.
  void* packed() const { return out_.on_card.as<void>(); }
  const void* arrived() const { return in_.on_card.as<void>(); }

  /// The kernels that have begun so far pack these bytes.
  void dispatch(std::size_t bytes);

  /// Waits until those can be sent. All that came before them has then been unpacked, so more can be received.
  void wait() const;

  /// The kernels that begin from now on find these bytes.
  void admit(std::size_t bytes);

 private:
  struct Hold {
    Buffer on_card;
    Buffer pinned;
  };

  void grow(Hold& hold, std::size_t bytes) const;

  const Stream& kernels_;
  Stream copies_;
  Event event_;
  const bool sends_from_card_;
  Hold out_;
  Hold in_;
};

}  // namespace lockstep::gpu
