#pragma once

#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "lockstep/model/shelf.hpp"
#include "lockstep/parallel/orders.hpp"

namespace lockstep::parallel {

/// The leader's side of the shelves.
class RankDepot final : public Depot {
 public:
  explicit RankDepot(Ranks& ranks) : ranks_(ranks), stock_(ranks) {}

  std::unique_ptr<Shelf> make_shelf(std::size_t item_bytes) override;
  int holders() const override { return ranks_.size(); }
  void note_collection(std::size_t items, std::size_t item_bytes) override;

  /// The bytes that have been collected since the last call.
  std::size_t take_collected() { return std::exchange(collected_, 0); }

  Ranks& ranks() { return ranks_; }
  Stock& stock() { return stock_; }

  /// Of a shelf that one of these has made.
  static ShelfKey key_of(const Shelf& shelf);

 private:
  class RankShelf;

  template <auto Function, class... Arguments>
  void order(const Arguments&... arguments);
  void drop(ShelfKey key) noexcept;

  Ranks& ranks_;
  Stock stock_;
  const std::thread::id thread_ = std::this_thread::get_id();
  ShelfKey last_key_ = 0;
  std::size_t collected_ = 0;
  std::mutex mutex_;
  std::vector<ShelfKey> dropped_;  // by other threads, which cannot give orders
};

}  // namespace lockstep::parallel
