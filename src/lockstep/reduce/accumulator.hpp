// Exact running sums, for host code and for kernels.
#pragma once

#include <cstdint>

#include "lockstep/reduce/detail/limbs.hpp"
#include "lockstep/reduce/detail/rounding.hpp"

namespace lockstep::reduce {

namespace detail {
struct Access;
}

/// The exact sum of up to 2^64 terms. Use it as `Accumulator` or `ProductAccumulator`.
///
/// It is a trivial type, so it can be `__shared__` and be copied as bytes. `Accumulator{}` and all-zero bytes are the
/// empty sum; `Accumulator sum;` is uninitialised, as `double sum;` is. Member functions are not atomic: threads of a
/// kernel share an accumulator through collective.cuh.
template <int Factors>
class BasicAccumulator {
 public:
  LOCKSTEP_REDUCE_INLINE void add(double value) { detail::add_value(limbs_, value); }

  /// Adds x * y with no rounding, overflow or underflow.
  LOCKSTEP_REDUCE_INLINE void add_product(double x, double y) {
    static_assert(Factors == 2, "products need a ProductAccumulator");
    detail::add_product(limbs_, x, y);
  }

  LOCKSTEP_REDUCE_INLINE void merge(const BasicAccumulator& other) { detail::add_limbs(limbs_, other.limbs_); }

  /// The sum, rounded once to the nearest `Real`, ties to even.
  template <class Real = double>
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE Real round() const {
    return detail::round_sum<Real>(detail::leading_bits(limbs_));
  }

  /// The sum divided by `count`, rounded once. NaN if `count` is zero.
  template <class Real = double>
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE Real round_mean(std::uint64_t count) const {
    return detail::round_quotient<Real>(detail::leading_bits(limbs_), count);
  }

  /// The square root of the sum, rounded once. NaN if the sum is negative.
  template <class Real = double>
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE Real round_sqrt() const {
    return detail::round_root<Real>(detail::leading_bits(limbs_));
  }

 private:
  friend detail::Access;
  detail::Limbs<Factors> limbs_;
};

/// Sums doubles and floats, in 560 bytes.
using Accumulator = BasicAccumulator<1>;
/// Sums their products too, in 1,088 bytes.
using ProductAccumulator = BasicAccumulator<2>;

struct detail::Access {
  template <class Sum>
  static LOCKSTEP_REDUCE_INLINE auto& limbs(Sum& sum) {
    return sum.limbs_;
  }
};

}  // namespace lockstep::reduce
