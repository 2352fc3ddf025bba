#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "lockstep/parallel/link_rows.hpp"
#include "lockstep/parallel/ranks.hpp"

namespace lockstep::parallel {

/// What the ranks call a shelf. One that was never filled is empty.
using ShelfKey = std::uint64_t;

/// The items of a shelf go round the ranks in blocks of a few kilobytes. An item's *number* is its index in the list.
class Striping {
 public:
  Striping() = default;
  Striping(std::size_t item_bytes, int ranks);

  std::size_t block() const { return std::size_t{1} << bits_; }
  int holder(std::size_t number) const { return static_cast<int>((number >> bits_) % ranks_); }

  /// Among the items of its holder.
  std::size_t place(std::size_t number) const { return (number >> bits_) / ranks_ << bits_ | (number & (block() - 1)); }
  std::size_t number(int rank, std::size_t place) const {
    return ((place >> bits_) * ranks_ + rank) << bits_ | (place & (block() - 1));
  }

  /// How many of the first `count` a rank holds.
  std::size_t share(int rank, std::size_t count) const;

 private:
  int bits_ = 0;
  std::size_t ranks_ = 1;
};

/// As Items, in a form that travels.
struct Choice {
  std::size_t first = 0;
  std::size_t count = 0;
  Words numbers;  ///< empty if they follow each other

  template <class Parcel>
  friend void transfer(Parcel& parcel, Choice& choice) {
    parcel(choice.first, choice.count, choice.numbers);
  }
};

/// A rank's parts of all shelves. All ranks call each function together, but for part(). Pointers are the leader's, and
/// null elsewhere.
class Stock {
 public:
  struct Part {
    std::size_t item_bytes = 1;
    std::size_t count = 0;  ///< on all ranks
    Striping striping;
    Bytes bytes;

    template <class T>
    std::span<const T> items() const {
      return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
    }
  };

  explicit Stock(Ranks& ranks) : ranks_(ranks) {}

  // As in Shelf.
  void resize(ShelfKey key, std::size_t item_bytes, std::size_t count);
  void copy(ShelfKey from, ShelfKey to);
  void drop(ShelfKey key);
  void read(ShelfKey key, const Choice& choice, std::size_t offset, std::size_t width, std::byte* to);
  void write(ShelfKey key, const Choice& choice, const std::byte* from);

  const Part& part(ShelfKey key) const;

  /// Each rank asks for other numbers. Their holders call answer(place, packer), and it then calls take(at, unpacker)
  /// for each, where `at` counts its numbers.
  void ask(const Striping& striping, std::span<const std::uint32_t> numbers,
           const std::function<void(std::size_t, Packer&)>& answer,
           const std::function<void(std::size_t, Unpacker&)>& take);

  /// Each rank gives bytes for other numbers, by pack(at, packer). Their holders call take(item, unpacker).
  void deliver(ShelfKey key, std::span<const std::uint32_t> numbers,
               const std::function<void(std::size_t, Packer&)>& pack,
               const std::function<void(std::byte*, Unpacker&)>& take);

 private:
  Ranks& ranks_;
  std::map<ShelfKey, Part> parts_;
  std::vector<Bytes> messages_;  // of read() and write(), by rank
};

}  // namespace lockstep::parallel
