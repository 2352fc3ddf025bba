// Reductions of host memory. Each result is the exact one, rounded once; docs/reduce.md has the rules.
//
// A vector argument is a `Strided` or a contiguous range, of float, double or their std::complex.
// A malformed call throws std::invalid_argument and writes nothing.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/reduce/detail/describe.hpp"
#include "lockstep/reduce/host_options.hpp"
#include "lockstep/reduce/views.hpp"

namespace lockstep::reduce {

namespace detail {
void run(const Reduction& job, const HostOptions& options);
void run(const MaskedSet& job, const HostOptions& options);
void run(const PhasorSums& job, const HostOptions& options);

template <class Result>
Result evaluate(Reduction job, const HostOptions& options) {
  Result result{};
  job.result = &result;
  run(job, options);
  return result;
}
}  // namespace detail

template <class X>
[[nodiscard]] ElementOf<X> sum(const X& x, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<ElementOf<X>>(describe(Terms::values, Finish::sum, x, nullptr), options);
}

/// NaN if `x` is empty.
template <class X>
[[nodiscard]] ElementOf<X> mean(const X& x, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<ElementOf<X>>(describe(Terms::values, Finish::mean, x, nullptr), options);
}

/// The sum of x[i] * y[i].
template <class X, class Y>
[[nodiscard]] ElementOf<X> dot(const X& x, const Y& y, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<ElementOf<X>>(describe_products(Terms::products, Finish::sum, x, y, nullptr), options);
}

/// The sum of conj(x[i]) * y[i].
template <class X, class Y>
[[nodiscard]] ElementOf<X> dotc(const X& x, const Y& y, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<ElementOf<X>>(describe_products(Terms::conjugate_products, Finish::sum, x, y, nullptr), options);
}

/// The sum of |x[i]|^2.
template <class X>
[[nodiscard]] RealOf<ElementOf<X>> sum_squares(const X& x, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<RealOf<ElementOf<X>>>(describe(Terms::squares, Finish::sum, x, nullptr), options);
}

/// The Euclidean norm.
template <class X>
[[nodiscard]] RealOf<ElementOf<X>> nrm2(const X& x, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<RealOf<ElementOf<X>>>(describe(Terms::squares, Finish::root, x, nullptr), options);
}

template <class T>
void batched_nrm2(const Batch<T>& batch, std::span<RealOf<T>> norms, const HostOptions& options = {}) {
  using namespace detail;
  run(describe_batch(Terms::squares, Finish::root, batch, norms), options);
}

/// Adds the sum of each column to its entry of `totals`, with one rounding in all.
template <class T>
void add_column_sums(const Batch<T>& columns, std::span<std::remove_const_t<T>> totals,
                     const HostOptions& options = {}) {
  using namespace detail;
  run(describe_batch(Terms::values, Finish::add_to_result, columns, totals), options);
}

template <class T, std::size_t K>
[[nodiscard]] std::array<RealOf<T>, K> component_sums(const Components<T, K>& x, const HostOptions& options = {}) {
  using namespace detail;
  return evaluate<std::array<RealOf<T>, K>>(describe_components(Finish::sum, x, nullptr), options);
}

template <class T, std::size_t K>
struct MaskedResult {
  std::array<T, K> values;
  std::uint64_t count;
};

/// The component sums of the selected entries, and their number.
template <class T, std::size_t K>
[[nodiscard]] MaskedResult<RealOf<T>, K> masked_sums(const Components<T, K>& x, const Mask& mask,
                                                     const HostOptions& options = {}) {
  MaskedResult<RealOf<T>, K> result{};
  detail::run(detail::describe_masked(detail::Finish::sum, x, mask, result.values.data(), &result.count), options);
  return result;
}

/// As `masked_sums`, divided by the count. NaN if nothing is selected.
template <class T, std::size_t K>
[[nodiscard]] MaskedResult<RealOf<T>, K> masked_means(const Components<T, K>& x, const Mask& mask,
                                                      const HostOptions& options = {}) {
  MaskedResult<RealOf<T>, K> result{};
  detail::run(detail::describe_masked(detail::Finish::mean, x, mask, result.values.data(), &result.count), options);
  return result;
}

/// Sets component k of every selected entry to `values[k]`, where `chosen[k]`.
template <class T, std::size_t K>
void masked_set(const Components<T, K>& x, const Mask& mask, const std::array<T, K>& values,
                const std::array<bool, K>& chosen, const HostOptions& options = {}) {
  detail::run(detail::describe_set(x, mask, values.data(), chosen), options);
}

/// `results[direction * groups + group]`: the same bits everywhere, within a stated bound of the exact sum.
template <class T>
void phasor_sums(const PhasorBatch<T>& batch, std::span<Phasor<RealOf<T>>> results, const HostOptions& options = {}) {
  detail::run(detail::describe_phasors(batch, results), options);
}

/// Adds the values, exactly.
void accumulate(Accumulator& total, std::span<const double> values);

/// Adds the values of any real vector, exactly.
template <int Factors, class X>
void accumulate(BasicAccumulator<Factors>& total, const X& x, const HostOptions& options = {}) {
  using namespace detail;
  static_assert(std::is_floating_point_v<ElementOf<X>>, "an accumulator holds a real number");
  run(describe(Terms::values, kInto<Factors>, x, &total), options);
}

/// Adds every x[i] * y[i] of two real vectors, exactly.
template <class X, class Y>
void accumulate_products(ProductAccumulator& total, const X& x, const Y& y, const HostOptions& options = {}) {
  using namespace detail;
  static_assert(std::is_floating_point_v<ElementOf<X>>, "an accumulator holds a real number");
  run(describe_products(Terms::products, kInto<2>, x, y, &total), options);
}

/// Adds every |x[i]|^2, exactly.
template <class X>
void accumulate_squares(ProductAccumulator& total, const X& x, const HostOptions& options = {}) {
  using namespace detail;
  run(describe(Terms::squares, kInto<2>, x, &total), options);
}

}  // namespace lockstep::reduce
