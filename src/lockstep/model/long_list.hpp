#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "lockstep/model/shelf.hpp"
#include "lockstep/model/tour.hpp"

namespace lockstep {

/// A list that grows with the system. It is a vector, until it is *stowed* on a shelf that the MPI ranks share.
///
/// Code that takes it for a vector still works then, since the first such use *collects* it. Code that must work for a
/// system too large for one process keeps to the functions of the first part.
template <class T>
class LongList {
 public:
  using value_type = T;  // NOLINT(readability-identifier-naming)

  LongList() = default;
  LongList(std::vector<T> items) : items_(std::move(items)) {}  // NOLINT(google-explicit-constructor)
  LongList(std::initializer_list<T> items) : items_(items) {}

  /// An empty one, which is stowed unless the depot is null.
  static LongList in(Depot* depot) {
    LongList list;
    list.stow(depot);
    return list;
  }

  /// Does nothing for null. It ends all references to the items.
  void stow(Depot* depot) {
    if (depot == nullptr || shelf_) return;
    shelf_ = depot->make_shelf(sizeof(T));
    shelve_tail();
    items_ = std::vector<T>();
  }

  /// Null unless it is stowed.
  Depot* depot() const { return shelf_ ? &shelf_->depot() : nullptr; }

  /// These need it stowed. Copies of a list share a shelf until one of them changes.
  const Shelf& shelf() const {
    shelve_tail();
    return *shelf_;
  }
  Shelf& shelf_to_change() {
    shelve_tail();
    return own_shelf();
  }

  /// Copies the items that are on no shelf to the end of this one.
  void append_to(Shelf& shelf) const {
    const std::size_t batch = batch_size();
    const std::size_t shelved = shelf.size();
    shelf.resize(shelved + items_.size());
    for (std::size_t first = 0; first < items_.size(); first += batch)
      shelf.write({shelved + first, std::min(batch, items_.size() - first)}, items_.data() + first);
  }

  std::size_t size() const { return (shelf_ ? shelf_->size() : 0) + items_.size(); }
  bool empty() const { return size() == 0; }

  void push_back(const T& item) {
    items_.push_back(item);
    if (shelf_ && items_.size() >= batch_size()) shelve_tail();
  }

  void append(std::span<const T> items) {
    items_.insert(items_.end(), items.begin(), items.end());
    if (shelf_ && items_.size() >= batch_size()) shelve_tail();
  }

  void reserve(std::size_t count) {
    if (!shelf_) items_.reserve(count);
  }

  /// On a shelf, the bytes of new items are 0.
  void resize(std::size_t count) {
    if (!shelf_) return items_.resize(count);
    if (count != size()) shelf_to_change().resize(count);
  }

  void clear() { resize(0); }

  void read(const Items& items, T* to) const {
    if (shelf_) return shelf().read(items, 0, sizeof(T), to);
    for (std::size_t place = 0; place < items.count; ++place) to[place] = items_[items[place]];
  }

  void write(const Items& items, const T* from) {
    if (shelf_) return shelf_to_change().write(items, from);
    for (std::size_t place = 0; place < items.count; ++place) items_[items[place]] = from[place];
  }

  T get(std::size_t index) const {
    T item{};
    read({index, 1}, &item);
    return item;
  }

  std::vector<T> copied() const {
    if (!shelf_) return items_;
    std::vector<T> all(size());
    const std::size_t batch = batch_size();
    for (std::size_t first = 0; first < all.size(); first += batch)
      read({first, std::min(batch, all.size() - first)}, all.data() + first);
    return all;
  }

  /// The same, for a list that is no longer needed.
  std::vector<T> released() && { return shelf_ ? copied() : std::move(items_); }

  Tour<const T> each() const {
    return Tour<const T>([this](std::size_t first, std::vector<T>& buffer) { return load(first, buffer); });
  }

  /// One member of each item, which is all that travels.
  template <class Member, class Item>
  Tour<const Member> each(Member Item::*member) const {
    return Tour<const Member>([this, member](std::size_t first, std::vector<Member>& buffer) {
      buffer.resize(std::min(batch_size(), size() - first));
      if (!shelf_) {
        for (std::size_t place = 0; place < buffer.size(); ++place) buffer[place] = items_[first + place].*member;
      } else if (!buffer.empty()) {
        const T sample{};
        const auto offset = reinterpret_cast<const char*>(&(sample.*member)) - reinterpret_cast<const char*>(&sample);
        shelf().read({first, buffer.size()}, offset, sizeof(Member), buffer.data());
      }
      return std::span<const Member>(buffer);
    });
  }

  Tour<T> change_each() {
    return Tour<T>([this](std::size_t first, std::vector<T>& buffer) { return load(first, buffer); },
                   [this](std::size_t first, std::span<T> batch) {
                     write({first, batch.size()}, batch.data());
                   });
  }

  /// Calls visit(index, item) for these indices, in their order.
  template <class Visit>
  void visit_at(std::span<const std::size_t> indices, const Visit& visit) const {
    pick(indices, visit, [](const Items& /*items*/, const T* /*batch*/) {});
  }

  /// Likewise, for distinct indices, and keeps what it changes.
  template <class Visit>
  void change_at(std::span<const std::size_t> indices, const Visit& visit) {
    pick(indices, visit, [&](const Items& items, const T* batch) { write(items, batch); });
  }

  /// It calls `is_erased(item)` once for each, in order.
  template <class Test>
  void erase_if(Test is_erased) {
    if (!shelf_ || empty()) return void(std::erase_if(items_, std::ref(is_erased)));
    LongList kept = in(depot());
    for (const T& item : each()) {
      if (!is_erased(item)) kept.push_back(item);
    }
    *this = std::move(kept);
  }

  friend bool operator==(const LongList& one, const LongList& other) {
    return one.size() == other.size() && std::ranges::equal(one.each(), other.each());
  }

  /// An eighth of the list, within bounds: each batch costs the ranks a meeting, and one of them its memory.
  std::size_t batch_size() const {
    constexpr std::size_t kLeastBytes = std::size_t{1} << 15;
    constexpr std::size_t kMostBytes = std::size_t{1} << 21;
    return std::clamp(size() / 8, kLeastBytes / sizeof(T), kMostBytes / sizeof(T));
  }

  // These collect it.

  std::vector<T>& whole() { return collected(); }
  const std::vector<T>& whole() const { return collected(); }
  operator std::vector<T>&() { return whole(); }              // NOLINT(google-explicit-constructor)
  operator const std::vector<T>&() const { return whole(); }  // NOLINT(google-explicit-constructor)

  T& operator[](std::size_t index) { return whole()[index]; }
  const T& operator[](std::size_t index) const { return whole()[index]; }
  auto begin() { return whole().begin(); }
  auto begin() const { return whole().begin(); }
  auto end() { return whole().end(); }
  auto end() const { return whole().end(); }
  T& front() { return whole().front(); }
  const T& front() const { return whole().front(); }
  T& back() { return whole().back(); }
  const T& back() const { return whole().back(); }

 private:
  std::vector<T>& collected() const {
    if (shelf_) [[unlikely]]
      collect();
    return items_;
  }

  [[gnu::noinline]] void collect() const {
    depot()->note_collection(size(), sizeof(T));
    items_ = copied();
    shelf_.reset();
  }

  Shelf& own_shelf() const {
    if (shelf_.use_count() > 1) shelf_ = shelf_->copy();
    return *shelf_;
  }

  void shelve_tail() const {
    if (items_.empty()) return;
    append_to(own_shelf());
    items_.clear();
  }

  std::span<T> load(std::size_t first, std::vector<T>& buffer) const {
    if (!shelf_) return std::span(items_).subspan(first);
    buffer.resize(std::min(batch_size(), size() - first));
    if (!buffer.empty()) read({first, buffer.size()}, buffer.data());
    return buffer;
  }

  template <class Visit, class Save>
  void pick(std::span<const std::size_t> indices, const Visit& visit, const Save& save) const {
    if (!shelf_) {
      for (const std::size_t index : indices) visit(index, items_[index]);
      return;
    }
    for (std::vector<T> batch; !indices.empty(); indices = indices.subspan(batch.size())) {
      batch.resize(std::min(batch_size(), indices.size()));
      const Items items = Items::at(indices.first(batch.size()));
      read(items, batch.data());
      for (std::size_t place = 0; place < batch.size(); ++place) visit(items[place], batch[place]);
      save(items, batch.data());
    }
  }

  mutable std::shared_ptr<Shelf> shelf_;
  mutable std::vector<T> items_;  // those after the shelf's
};

}  // namespace lockstep
