// How arguments describe memory. A view owns nothing, and serves for host and device memory alike.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace lockstep::reduce {

/// `data[i * stride]` for i below `size`. The stride may be zero or negative.
template <class T>
struct Strided {
  T* data;
  std::size_t size;
  std::ptrdiff_t stride = 1;
};
template <class T, class... Sizes>
Strided(T*, Sizes...) -> Strided<T>;

/// `count` vectors of `length` elements that start `pitch` elements apart. For the columns of a column-major matrix,
/// that is rows, columns and the leading dimension.
template <class T>
struct Batch {
  T* data;
  std::size_t length;
  std::size_t count;
  std::size_t pitch;
};
template <class T, class... Sizes>
Batch(T*, Sizes...) -> Batch<T>;

/// `size` vectors of K reals: component k of vector i is `data[k][i * stride]`. See `interleaved` and `separate`.
template <class T, std::size_t K>
struct Components {
  static_assert(K >= 1 && K <= 4 && std::is_floating_point_v<T>);

  std::array<T*, K> data;
  std::size_t size;
  std::ptrdiff_t stride;

  template <std::same_as<const T> Const>
  operator Components<Const, K>() const {
    Components<Const, K> view{{}, size, stride};
    for (std::size_t k = 0; k < K; ++k) view.data[k] = data[k];
    return view;
  }
};

/// Selects the entries i where `words[i] & bits` is not zero.
struct Mask {
  std::span<const std::int32_t> words;
  std::int32_t bits;
};

template <class T>
struct Phasor {
  T sin;
  T cos;
};

/// For every direction r and group g: the sum over g of `weight * sin(r . position)`, and the same with cos.
template <class T>
struct PhasorBatch {
  Components<const T, 3> positions;
  Components<const T, 3> directions;
  /// Group g is the positions from `group_offsets[g]` up to `group_offsets[g + 1]`. Empty means one group of all.
  std::span<const std::uint64_t> group_offsets = {};
  /// One for each position. Empty means all ones.
  std::span<const T> weights = {};
};

namespace detail {

template <class T>
Strided<T> view_of(Strided<T> view) {
  return view;
}

template <class Range>
auto view_of(Range&& range) -> Strided<std::remove_pointer_t<decltype(std::data(range))>> {
  return {std::data(range), std::size(range), 1};
}

template <class T>
struct ScalarTraits {};
template <>
struct ScalarTraits<float> {
  using Real = float;
};
template <>
struct ScalarTraits<double> {
  using Real = double;
};
template <class T>
struct ScalarTraits<std::complex<T>> : ScalarTraits<T> {};

}  // namespace detail

/// The element type of a vector argument, which is a `Strided` or a contiguous range such as a span.
template <class Vector>
using ElementOf = std::remove_cvref_t<decltype(*detail::view_of(std::declval<const Vector&>()).data)>;

/// The precision of an element: float or double, for those and for their `std::complex`.
template <class T>
using RealOf = typename detail::ScalarTraits<std::remove_const_t<T>>::Real;

/// Vectors stored as x0 y0 z0 x1 y1 z1 ... With `Width` above K each has padding, as `interleaved<3, 4>` of float4.
template <std::size_t K, std::size_t Width = K, class Range>
auto interleaved(Range&& reals) {
  static_assert(Width >= K);
  Components<std::remove_pointer_t<decltype(std::data(reals))>, K> view{{}, std::size(reals) / Width, Width};
  if (std::size(reals) % Width != 0) throw std::invalid_argument("the array does not hold a whole number of vectors");
  if (view.size == 0 || std::data(reals) == nullptr) return view;
  for (std::size_t k = 0; k < K; ++k) view.data[k] = std::data(reals) + k;
  return view;
}

/// Vectors stored as one array for each component.
template <class... Ranges>
auto separate(Ranges&&... arrays) {
  using T = std::remove_pointer_t<std::common_type_t<decltype(std::data(arrays))...>>;
  const std::array sizes{std::size(arrays)...};
  if (((std::size(arrays) != sizes[0]) || ...)) throw std::invalid_argument("the component arrays differ in length");
  return Components<T, sizeof...(Ranges)>{{std::data(arrays)...}, sizes[0], 1};
}

}  // namespace lockstep::reduce
