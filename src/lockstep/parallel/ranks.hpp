#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/parcel.hpp"
#include "lockstep/parallel/transport.hpp"

namespace lockstep::parallel {

/// A fault of the input, which all ranks throw at once. No message is then on its way, so they can go on.
struct Refusal : Error {
  using Error::Error;
};

/// This process among the others. The first rank is the *leader*.
class Ranks {
 public:
  /// Null unless a launcher has started several ranks. Throws Error if it has, and MPI cannot be loaded.
  static std::unique_ptr<Ranks> join();

  explicit Ranks(std::unique_ptr<Transport> transport);

  int rank() const { return transport_->rank(); }
  int size() const { return transport_->size(); }
  bool leads() const { return rank() == 0; }

  int rank_on_node() const { return rank_on_node_; }
  int size_on_node() const { return size_on_node_; }

  /// Its share of those that it may run on.
  int cores() const { return cores_; }

  /// For what a wait() completes.
  Transport& begin() { return *transport_; }

  /// Calls `meanwhile` for as long as that returns true. The leader throws Error if another rank has failed.
  void wait(const std::function<bool()>& meanwhile = {});

  /// The seconds that waiting has taken so far.
  double waited() const { return waited_; }

  // These wait.

  void broadcast(Bytes& bytes);

  /// Sends to[rank] to each, and fills `from`.
  void exchange(const std::vector<Bytes>& to, std::vector<Bytes>& from);

  /// The leader calls take(rank, bytes) for one rank after another, so that it holds only one's at a time.
  void collect(const Bytes& own, const std::function<void(int, std::span<const std::byte>)>& take);

  template <class T>
  std::vector<T> gather_everywhere(T own) {
    std::vector<T> all(size());
    begin().gather_everywhere(bytes_of(own), reinterpret_cast<std::byte*>(all.data()));
    wait();
    return all;
  }

  /// All throw a Refusal if one has a fault. The leader's has the text of the first such rank.
  void refuse_any(const std::string& fault);

  /// After an error in the middle of their messages, the ranks can only be ended. The leader keeps its text.
  void fail(const std::string& message);
  const std::string& failure() const { return failure_; }

 private:
  /// A message whose size the receiver does not know.
  void send(int to, const Bytes& bytes);
  void receive(int from, Bytes& bytes);

  std::unique_ptr<Transport> transport_;
  int rank_on_node_ = 0;
  int size_on_node_ = 0;
  int cores_ = 1;
  double waited_ = 0;
  std::string failure_;
};

}  // namespace lockstep::parallel
