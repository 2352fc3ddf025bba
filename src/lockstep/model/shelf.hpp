#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace lockstep {

class Depot;

/// Some items of a list: those with the indices, or if there are none, `count` from `first` on.
struct Items {
  std::size_t first = 0;
  std::size_t count = 0;
  const std::size_t* indices = nullptr;

  static Items at(std::span<const std::size_t> indices) { return {0, indices.size(), indices.data()}; }
  std::size_t operator[](std::size_t place) const { return indices != nullptr ? indices[place] : first + place; }
};

/// A list of plain items that is spread over several processes. Only the thread that made it may call these.
class Shelf {
 public:
  virtual ~Shelf() = default;

  virtual Depot& depot() const = 0;
  virtual std::size_t size() const = 0;
  virtual std::unique_ptr<Shelf> copy() const = 0;

  /// The bytes of new items are 0.
  virtual void resize(std::size_t count) = 0;

  /// Of each item, `width` bytes from `offset` on.
  virtual void read(const Items& items, std::size_t offset, std::size_t width, void* to) const = 0;
  virtual void write(const Items& items, const void* from) = 0;
};

/// The processes that hold shelves.
class Depot {
 public:
  virtual ~Depot() = default;

  virtual std::unique_ptr<Shelf> make_shelf(std::size_t item_bytes) = 0;
  virtual int holders() const = 0;

  /// Before a list is brought to this process. Throws Error if there is no room for it.
  virtual void note_collection(std::size_t items, std::size_t item_bytes) = 0;
};

}  // namespace lockstep
