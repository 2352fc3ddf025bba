#pragma once

// Little-endian bytes. The writer and the reader have one interface, so that one function can state a layout for both.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "lockstep/io/text.hpp"
#include "lockstep/model/long_list.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {

static_assert(std::endian::native == std::endian::little);

/// Stores a plain item of a list, or the two halves of a pair.
struct PlainItem {
  template <class Bytes, class Item>
  void operator()(Bytes& bytes, Item& item) const {
    if constexpr (requires { item.second; }) {
      bytes(item.first, item.second);
    } else {
      bytes(item);
    }
  }
};

class ByteWriter {
 public:
  /// Numbers, strings, and arrays of a fixed size.
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// A vector or a map: the count, then `each(*this, item)`.
  template <class Items, class Each = PlainItem>
  void list(const Items& items, Each each = {}) {
    put(std::uint64_t{items.size()});
    for (const auto& item : items) each(*this, item);
  }

  template <class Item, class Each = PlainItem>
  void list(const LongList<Item>& items, Each each = {}) {
    put(std::uint64_t{items.size()});
    for_each_of(items, each);
  }

  /// Without the count. The bytes of a stowed list are stowed too.
  template <class Item, class Each>
  void for_each_of(const LongList<Item>& items, Each each) {
    constexpr std::size_t kBytesAtOnce = std::size_t{1} << 16;
    if (!items.empty()) stowed.stow(items.depot());
    const bool stows = stowed.depot() != nullptr;
    for (const Item& item : items.each()) {
      each(*this, item);
      if (!stows || bytes.size() < kBytesAtOnce) continue;
      stowed.append(bytes);
      bytes.clear();
    }
  }

  /// An enumerator, by its name.
  template <class Enum>
  void choice(Enum value, std::span<const std::string_view> names) {
    put(std::string(names[static_cast<std::size_t>(value)]));
  }

  LongList<char> stowed;  ///< those that come before `bytes`
  std::string bytes;

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      put(std::uint64_t{value.size()});
      bytes += value;
    } else {
      for (const auto& element : value) put(element);
    }
  }
};

/// Throws Error where the bytes run out or make no sense. It takes memory only in step with the bytes that it reads.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  /// Of `size` bytes, of which `fill` gives the next. It stows the long lists that it reads, if there is a depot.
  ByteReader(std::uint64_t size, std::function<void(std::span<char>)> fill, Depot* depot = nullptr)
      : unread_(size), fill_(std::move(fill)), depot_(depot) {}

  ByteReader(const ByteReader&) = delete;
  ByteReader& operator=(const ByteReader&) = delete;
  ~ByteReader() = default;

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <class Item, class Each = PlainItem>
  void list(std::vector<Item>& items, Each each = {}) {
    const std::uint64_t count = take_count();
    items.clear();
    items.reserve(std::min<std::uint64_t>(count, 2 * rest_.size() / sizeof(Item)));
    while (items.size() < count) each(*this, items.emplace_back());
  }

  template <class Item, class Each = PlainItem>
  void list(LongList<Item>& items, Each each = {}) {
    const std::uint64_t count = take_count();
    items = LongList<Item>::in(depot_);
    items.reserve(std::min<std::uint64_t>(count, 2 * rest_.size() / sizeof(Item)));
    for (std::uint64_t read = 0; read < count; ++read) {
      Item item{};
      each(*this, item);
      items.push_back(item);
    }
  }

  template <class Item, class Each>
  void for_each_of(LongList<Item>& items, Each each) {
    for (Item& item : items.change_each()) each(*this, item);
  }

  /// A string, in pieces.
  void pass_string(const std::function<void(std::string_view)>& take_piece) {
    for (std::uint64_t left = take_count(); left > 0;) {
      const std::string_view piece = take(std::min(left, kBytesAtOnce));
      take_piece(piece);
      left -= piece.size();
    }
  }

  template <class Map, class Each = PlainItem, class Key = typename Map::key_type>
  void list(Map& items, Each each = {}) {
    std::vector<std::pair<Key, typename Map::mapped_type>> entries;
    list(entries, each);
    items = Map(std::make_move_iterator(entries.begin()), std::make_move_iterator(entries.end()));
  }

  template <class Enum>
  void choice(Enum& value, std::span<const std::string_view> names) {
    std::string name;
    get(name);
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw Error("it names `" + excerpt(name) + "`, which this release does not know");
    value = static_cast<Enum>(found - names.begin());
  }

  void finish() const {
    if (!rest_.empty() || unread_ > 0) throw Error("it has bytes left over");
  }

 private:
  static constexpr std::uint64_t kBytesAtOnce = std::uint64_t{1} << 20;

  [[gnu::noinline]] void refill(std::uint64_t count) {
    if (count > rest_.size() + unread_) throw Error("it ends early");
    buffer_.erase(0, buffer_.size() - rest_.size());
    while (buffer_.size() < count) {
      const std::size_t more = std::min(unread_, kBytesAtOnce);
      buffer_.resize(buffer_.size() + more);
      unread_ -= more;
      fill_(std::span(buffer_).last(more));
    }
    rest_ = buffer_;
  }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) refill(count);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t take_count() {
    std::uint64_t count = 0;
    get(count);
    if (count > rest_.size() + unread_) throw Error("it counts more than it holds");
    return count;
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = take(1)[0] != 0;
    } else if constexpr (std::is_arithmetic_v<Value>) {
      const std::string_view bytes = take(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
      if (!std::isfinite(value)) throw Error("it holds a number that is not finite");
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = take(take_count());
    } else {
      for (auto& element : value) get(element);
    }
  }

  std::string_view rest_;
  std::uint64_t unread_ = 0;  // after those
  std::function<void(std::span<char>)> fill_;
  std::string buffer_;
  Depot* depot_ = nullptr;
};

}  // namespace lockstep::io
