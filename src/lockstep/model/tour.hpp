#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace lockstep {

/// One pass over a list, of which only a batch is in hand at a time. A reference to an item lasts until the next.
template <class T>
class Tour {
 public:
  using Buffer = std::vector<std::remove_const_t<T>>;

  /// Gives the batch that begins at an index, which is empty at the end. It may lie in the buffer.
  using Load = std::function<std::span<T>(std::size_t, Buffer&)>;

  /// Takes a batch back, if it lay in the buffer.
  using Save = std::function<void(std::size_t, std::span<T>)>;

  class Iterator {
   public:
    using value_type = std::remove_const_t<T>;  // NOLINT(readability-identifier-naming)
    using difference_type = std::ptrdiff_t;     // NOLINT(readability-identifier-naming)

    explicit Iterator(Tour& tour) : tour_(&tour) { take_batch(); }

    T& operator*() const { return *at_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_ == end_; }
    void operator++(int) { ++*this; }
    Iterator& operator++() {
      if (++at_ == end_) take_batch();
      return *this;
    }

   private:
    void take_batch() {
      const std::span<T> batch = tour_->next_batch();
      at_ = batch.data();
      end_ = at_ + batch.size();
    }

    Tour* tour_;
    T* at_ = nullptr;
    T* end_ = nullptr;
  };

  explicit Tour(Load load, Save save = {}) : load_(std::move(load)), save_(std::move(save)) {}
  Tour(const Tour&) = delete;
  Tour& operator=(const Tour&) = delete;

  ~Tour() {
    try {
      put_back();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next use of the shelf throws it again
    }
  }

  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }

  /// In place of begin(). It is empty after the last.
  std::span<T> next_batch() {
    put_back();
    return batch_ = load_(first_, buffer_);
  }

 private:
  void put_back() {
    const std::span<T> batch = std::exchange(batch_, {});
    if (save_ && !batch.empty() && batch.data() == buffer_.data()) save_(first_, batch);
    first_ += batch.size();
  }

  Load load_;
  Save save_;
  Buffer buffer_;
  std::span<T> batch_;
  std::size_t first_ = 0;
};

}  // namespace lockstep
