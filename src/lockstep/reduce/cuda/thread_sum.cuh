// One thread's part of one sum. Terms of like size stay in a window in registers; others go to the block's table.
#pragma once

#include <cstdint>

#include "lockstep/reduce/cuda/table.cuh"
#include "lockstep/reduce/detail/window.hpp"

namespace lockstep::reduce::detail {

/// The two levels of a window.
class Levels {
 public:
  __device__ void reset(Window window) {
    upper_ = __longlong_as_double(empty_level(window.upper_unit()));
    lower_ = __longlong_as_double(empty_level(window.lower_unit()));
  }

  __device__ __forceinline__ void add(double term) {
    const double before = upper_;
    upper_ += term;
    lower_ += term + (before - upper_);
  }

  template <int Factors>
  __device__ __forceinline__ void add_to(Table<Factors>& table, Window window) const {
    table.add_scaled(__double_as_longlong(upper_) - empty_level(window.upper_unit()), window.upper_unit());
    table.add_scaled(__double_as_longlong(lower_) - empty_level(window.lower_unit()), window.lower_unit());
  }

 private:
  double upper_;
  double lower_;
};

/// A term is x for one factor, and x * y for two.
template <class Real, int Factors>
class ThreadSum {
 public:
  __device__ explicit ThreadSum() { open(Window{Window::kLowestTop}); }

  template <int Count>
  __device__ __forceinline__ void add(Table<Factors>& table, const Real (&x)[Count], const Real (&y)[Count]) {
    Extent extent{0, Extent::kNone};
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const std::uint32_t high = __double2hiint(rounded_term(x[i], y[i]));
      const std::uint32_t size = high & ~kSignBit;
      signs_ &= high;
      extent.largest = max(extent.largest, size);
      if (x[i] != 0 && (Factors == 1 || y[i] != 0)) extent.smallest = min(extent.smallest, size);
    }

    if (!window_.holds(extent, kPrecision) || terms_ + Count > Window::kCapacity) {
      const Window fitted = Window::nearest(extent.top() + kHeadroom);
      if (!fitted.holds(extent, kPrecision)) {
        add_each(table, x, y, extent);
        return;
      }
      flush(table);
      open(fitted);
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const double term = rounded_term(x[i], y[i]);
      levels_.add(term);
      if constexpr (kHasErrors) errors_.add(__fma_rn(x[i], y[i], -term));
    }
    terms_ += Count;
  }

  /// Moves the window's contents to the table. Call it once, at the end.
  __device__ __forceinline__ void flush(Table<Factors>& table) const {
    if (terms_ == 0) return;
    levels_.add_to(table, window_);
    if constexpr (kHasErrors) errors_.add_to(table, window_.for_product_errors());
  }

  /// All but `kSawTerm`, since padding counts as no term.
  [[nodiscard]] __device__ std::uint32_t flags() const {
    return non_finite_ | ((signs_ & kSignBit) == 0 ? kSawPlusSign : 0);
  }

 private:
  static constexpr int kPrecision = kTermPrecision<Real, Factors>;
  static constexpr bool kHasErrors = Factors == 2 && sizeof(Real) == sizeof(double);
  static constexpr std::uint32_t kSignBit = 0x80000000;
  static constexpr std::uint32_t kInfinity = Encoding<double>::kInfinity >> 32;
  // Places above the largest term so far, so that a slightly larger one does not move the window.
  static constexpr int kHeadroom = 2;

  static __device__ __forceinline__ double rounded_term(double x, double y) { return Factors == 1 ? x : x * y; }

  __device__ __forceinline__ void open(Window window) {
    window_ = window;
    terms_ = 0;
    levels_.reset(window);
    if constexpr (kHasErrors) errors_.reset(window.for_product_errors());
  }

  template <int Count>
  __device__ __forceinline__ void add_each(Table<Factors>& table, const Real (&x)[Count], const Real (&y)[Count],
                                           const Extent& extent) {
    if (extent.largest >= kInfinity) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        non_finite_ |= kSawNonFinite & (kHasErrors ? flags_of_product(x[i], y[i]) : flags_of(rounded_term(x[i], y[i])));
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if constexpr (kHasErrors) {
        table.add_product(x[i], y[i]);
      } else {
        table.add(rounded_term(x[i], y[i]));
      }
    }
  }

  Window window_;
  int terms_;
  Levels levels_;
  Levels errors_;
  std::uint32_t signs_ = kSignBit;  // AND of the terms' high words
  std::uint32_t non_finite_ = 0;
};

}  // namespace lockstep::reduce::detail
