#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::parallel {

/// Messages between ranks. It is in a module of its own, since that alone needs an MPI library.
class Transport {
 public:
  /// Every rank must let go of it, and waits for the others.
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual bool takes_gpu_memory() const = 0;

  // These only begin. Their memory is in use until is_done(). Messages between two ranks keep their order.

  virtual void send(int to, std::span<const std::byte> bytes) = 0;
  virtual void receive(int from, std::span<std::byte> bytes) = 0;

  /// From the first rank.
  virtual void broadcast(std::span<std::byte> bytes) = 0;
  virtual void gather_everywhere(std::span<const std::byte> own, std::byte* all) = 0;

  /// Each has a number for each rank.
  virtual void swap_numbers(const std::uint64_t* to, std::uint64_t* from) = 0;

  virtual void keep_largest(std::span<std::uint64_t> values) = 0;
  virtual void merge(std::span<reduce::Accumulator> sums) = 0;

  virtual bool is_done() = 0;

  /// Tells the first rank of an error, past all other messages.
  virtual void raise_alarm(const std::string& message) = 0;
  virtual std::optional<std::string> alarm() = 0;

  /// Ends every rank.
  virtual void abort() = 0;
};

/// The module's one function, which starts MPI.
inline constexpr const char* kOpenTransport = "lockstep_open_transport_1";
using OpenTransport = Transport*();

}  // namespace lockstep::parallel
