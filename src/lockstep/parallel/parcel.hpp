#pragma once

// Values as the bytes of a message. All ranks run one program, so nothing has a format. A type that is not plain data
// lists its members in transfer(parcel, value), which serves to pack and to unpack.

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace lockstep::parallel {

using Bytes = std::vector<std::byte>;

template <class T>
inline constexpr bool kIsList = requires(T list) {
  list.resize(0);
};

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

class Packer {
 public:
  explicit Packer(Bytes& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// Without their number.
  template <class T>
  void items(std::span<T> values) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      const std::span<const std::byte> bytes = std::as_bytes(values);
      bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    } else {
      for (const T& value : values) put(value);
    }
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      // It means nothing to another rank, which gets null.
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      items(std::span(&value, 1));
    } else if constexpr (kIsList<T>) {
      put(value.size());
      items(std::span(value));
    } else {
      transfer(*this, const_cast<T&>(value));
    }
  }

  Bytes& bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

  template <class T>
  T next() {
    T value{};
    take(value);
    return value;
  }

  template <class T>
  void items(std::span<T> values) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), rest_.data(), values.size_bytes());
      rest_ = rest_.subspan(values.size_bytes());
    } else {
      for (T& value : values) take(value);
    }
  }

  bool is_empty() const { return rest_.empty(); }

 private:
  template <class T>
  void take(T& value) {
    if constexpr (std::is_pointer_v<T>) {
      value = nullptr;
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      items(std::span<T>(&value, 1));
    } else if constexpr (kIsList<T>) {
      value.resize(next<std::size_t>());
      items(std::span(value));
    } else {
      transfer(*this, value);
    }
  }

  std::span<const std::byte> rest_;
};

}  // namespace lockstep::parallel
