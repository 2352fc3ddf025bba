// From typed views to requests.
#pragma once

#include <algorithm>
#include <type_traits>

#include "lockstep/reduce/detail/request.hpp"
#include "lockstep/reduce/views.hpp"

namespace lockstep::reduce::detail {

template <class T>
inline constexpr Precision kPrecisionOf = std::is_same_v<RealOf<T>, float> ? Precision::float32 : Precision::float64;

template <class T>
inline constexpr int kRealsIn = std::is_floating_point_v<T> ? 1 : 2;

template <int Factors>
inline constexpr Finish kInto = Factors == 1 ? Finish::into_accumulator : Finish::into_product_accumulator;

template <class X>
Arrays arrays_of(const X& x) {
  const auto view = view_of(x);
  return adjacent_arrays(kPrecisionOf<ElementOf<X>>, view.data, kRealsIn<ElementOf<X>>, view.size, view.stride);
}

template <class T, std::size_t K>
Arrays arrays_of(const Components<T, K>& x) {
  Arrays arrays{{}, K, x.size, x.stride};
  std::copy(x.data.begin(), x.data.end(), arrays.data);
  return arrays;
}

inline Selection selection_of(const Mask& mask) { return {mask.words.data(), mask.words.size(), mask.bits}; }

template <class X>
Reduction describe(Terms terms, Finish finish, const X& x, void* result) {
  return make_reduction(kPrecisionOf<ElementOf<X>>, terms, finish, arrays_of(x), result);
}

template <class X, class Y>
Reduction describe_products(Terms terms, Finish finish, const X& x, const Y& y, void* result) {
  static_assert(std::is_same_v<ElementOf<X>, ElementOf<Y>>, "the two vectors must have one element type");
  return with_factor(describe(terms, finish, x, result), arrays_of(y));
}

template <class T, std::size_t K>
Reduction describe_components(Finish finish, const Components<T, K>& x, void* result) {
  return make_reduction(kPrecisionOf<T>, Terms::values, finish, arrays_of(x), result);
}

template <class T, std::size_t K>
Reduction describe_masked(Finish finish, const Components<T, K>& x, const Mask& mask, void* result,
                          std::uint64_t* selected) {
  return with_mask(describe_components(finish, x, result), selection_of(mask), selected);
}

template <class T, class Result>
Reduction describe_batch(Terms terms, Finish finish, const Batch<T>& batch, std::span<Result> results) {
  require(results.size() == batch.count, "there must be one result for each vector of the batch");
  return with_batch(describe(terms, finish, Strided<T>{batch.data, batch.length, 1}, results.data()), batch.count,
                    batch.pitch);
}

template <class T, std::size_t K>
MaskedSet describe_set(const Components<T, K>& x, const Mask& mask, const T* values,
                       const std::array<bool, K>& chosen) {
  static_assert(!std::is_const_v<T>, "masked_set writes to its arrays");
  unsigned bits = 0;
  for (std::size_t k = 0; k < K; ++k) bits |= (chosen[k] ? 1U : 0U) << k;
  return {kPrecisionOf<T>, arrays_of(x), selection_of(mask), values, bits};
}

template <class T>
PhasorSums describe_phasors(const PhasorBatch<T>& batch, std::span<Phasor<T>> results) {
  const bool grouped = !batch.group_offsets.empty();
  const bool weighted = !batch.weights.empty();
  const std::size_t groups = grouped ? batch.group_offsets.size() - 1 : 1;
  require(!weighted || batch.weights.size() == batch.positions.size, "there must be one weight for each position");
  require(!weighted || batch.weights.data() != nullptr, "the weights are null");
  require(!grouped || batch.group_offsets.data() != nullptr, "the group offsets are null");
  require(results.size() == groups * batch.directions.size, "there must be one result for each direction and group");
  return {kPrecisionOf<T>,
          arrays_of(batch.positions),
          arrays_of(batch.directions),
          grouped ? batch.group_offsets.data() : nullptr,
          groups,
          weighted ? batch.weights.data() : nullptr,
          results.data()};
}

}  // namespace lockstep::reduce::detail
