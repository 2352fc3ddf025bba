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

/// A term is x for one factor, and x * y for two. The lanes of a warp call each function together.
template <class Real, int Factors>
class ThreadSum {
 public:
  __device__ explicit ThreadSum() { open(Window{Window::kLowestTop}); }

  template <int Count>
  __device__ __forceinline__ void add(Table<Factors>& table, const Real (&x)[Count], const Real (&y)[Count]) {
    // More at a time would not fit the registers.
    constexpr int kGroup = Count < 8 ? Count : 8;
#pragma unroll
    for (int i = 0; i < Count; i += kGroup) add_group<kGroup>(table, x + i, y + i);
  }

  /// Leaves the whole sum in the table, but for `kSawTerm`: a thread does not tell terms from padding.
  __device__ __forceinline__ void finish(Table<Factors>& table) const {
    flush(table);
    if (__any_sync(kAllLanes, (signs_ & kSignBit) == 0) && threadIdx.x % kWarpSize == 0) table.add_flags(kSawPlusSign);
  }

 private:
  static constexpr int kPrecision = kTermPrecision<Real, Factors>;
  static constexpr bool kHasErrors = Factors == 2 && sizeof(Real) == sizeof(double);
  static constexpr std::uint32_t kSignBit = 0x80000000;
  static constexpr std::uint32_t kInfinity = Encoding<Real>::kInfinity >> (8 * sizeof(Real) - 32);

  static __device__ __forceinline__ double rounded_term(double x, double y) { return Factors == 1 ? x : x * y; }

  __device__ __forceinline__ void open(Window window) {
    window_ = window;
    terms_ = 0;
    levels_.reset(window);
    if constexpr (kHasErrors) errors_.reset(window.for_product_errors());
  }

  __device__ __forceinline__ void flush(Table<Factors>& table) const {
    if (terms_ == 0) return;
    levels_.add_to(table, window_);
    if constexpr (kHasErrors) errors_.add_to(table, window_.for_product_errors());
  }

  static __device__ __forceinline__ std::uint32_t high_word(float value) { return __float_as_uint(value); }
  static __device__ __forceinline__ std::uint32_t high_word(double value) { return __double2hiint(value); }

  template <int Count>
  __device__ __forceinline__ void add_group(Table<Factors>& table, const Real* x, const Real* y) {
#pragma unroll
    for (int i = 0; i < Count; ++i) signs_ &= Factors == 1 ? high_word(x[i]) : high_word(x[i]) ^ high_word(y[i]);
    // After a few misses in a row the data is taken to be wide, and is measured only now and then.
    const bool worth_measuring = misses_ < 4 || misses_ % 16 == 0;
    if (worth_measuring && add_to_window<Count>(table, x, y)) {
      misses_ = 0;
    } else {
      ++misses_;
      add_to_table<Count>(table, x, y);
    }
  }

  template <int Count>
  static __device__ __forceinline__ Extent measure(const Real* x, const Real* y) {
    Extent extent{0, Extent::kNone};
    if constexpr (Factors == 1 && sizeof(Real) == sizeof(float)) {
      // As floats, so that only the two ends need widening yet. Taking one off turns a zero into a NaN above all else.
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const std::uint32_t size = high_word(x[i]) & ~kSignBit;
        extent = {max(extent.largest, size), min(extent.smallest, size - 1)};
      }
      return {high_word(double{__uint_as_float(extent.largest)}), high_word(double{__uint_as_float(extent.smallest)})};
    } else {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const std::uint32_t size = high_word(rounded_term(x[i], y[i])) & ~kSignBit;
        const bool zero = x[i] == 0 || (Factors == 2 && y[i] == 0);
        extent = {max(extent.largest, size), min(extent.smallest, zero ? Extent::kNone : size)};
      }
      return extent;
    }
  }

  /// Returns false, and adds nothing, unless every lane's terms fit a window.
  template <int Count>
  __device__ __forceinline__ bool add_to_window(Table<Factors>& table, const Real* x, const Real* y) {
    const Extent extent = measure<Count>(x, y);
    // A warp pays for every path that any of its lanes takes, so its lanes all take the same one.
    const bool stays = window_.holds(extent, kPrecision) && terms_ + Count <= Window::kCapacity;
    if (!__all_sync(kAllLanes, stays)) {
      const Window fitted = Window::around(extent);
      if (!__all_sync(kAllLanes, stays || fitted.holds(extent, kPrecision))) return false;
      if (!stays) {
        flush(table);
        open(fitted);
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const double term = rounded_term(x[i], y[i]);
      levels_.add(term);
      if constexpr (kHasErrors) errors_.add(__fma_rn(x[i], y[i], -term));
    }
    terms_ += Count;
    return true;
  }

  /// An infinity or a NaN goes in as a large number, which its flag overrides.
  template <int Count>
  __device__ __forceinline__ void add_to_table(Table<Factors>& table, const Real* x, const Real* y) {
    std::uint32_t largest = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      largest = max(largest, high_word(x[i]) & ~kSignBit);
      if constexpr (Factors == 2) largest = max(largest, high_word(y[i]) & ~kSignBit);
    }
    if (largest >= kInfinity) {
      std::uint32_t flags = 0;
#pragma unroll
      for (int i = 0; i < Count; ++i) flags |= Factors == 1 ? flags_of(x[i]) : flags_of_product(x[i], y[i]);
      table.add_flags(flags & kSawNonFinite);
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if constexpr (Factors == 1) {
        table.add(x[i]);
      } else {
        table.add_product(x[i], y[i]);
      }
    }
  }

  Window window_;
  int terms_;
  Levels levels_;
  Levels errors_;
  std::uint32_t signs_ = kSignBit;  // its top bit is the AND of the terms' signs
  std::uint32_t misses_ = 0;        // groups in a row that went to the table; equal across the warp
};

}  // namespace lockstep::reduce::detail
