// Built once for each instruction set. All but the entry points have internal linkage, and no library template is
// used, so that the linker cannot hand vector code to a portable caller.
#include "lockstep/reduce/host/condense.hpp"

#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace lockstep::reduce::detail {
namespace {

#if defined(__AVX512F__)
constexpr std::size_t kLanes = 8;
#elif defined(__AVX2__)
constexpr std::size_t kLanes = 4;
#else
constexpr std::size_t kLanes = 2;
#endif

// Independent chains of additions, to hide their latency.
constexpr std::size_t kChains = 4;
constexpr std::size_t kStep = kChains * kLanes;
static_assert(kBlockLength <= kStep * Window::kCapacity);

using Doubles = double __attribute__((vector_size(8 * kLanes)));
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Words = std::uint64_t __attribute__((vector_size(8 * kLanes)));
using HalfWords = std::uint32_t __attribute__((vector_size(8 * kLanes)));

template <class To, class From>
[[gnu::always_inline]] inline To as(From from) {
  return __builtin_bit_cast(To, from);
}

[[gnu::always_inline]] inline Doubles load(const double* from) {
  Doubles values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

[[gnu::always_inline]] inline Doubles load(const float* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
#if defined(__AVX512F__)
  return _mm512_maskz_cvtps_pd(0xff, values);
#elif defined(__AVX2__)
  return _mm256_cvtps_pd(values);
#else
  return __builtin_convertvector(values, Doubles);
#endif
}

[[gnu::always_inline]] inline Doubles fused(Doubles x, Doubles y, Doubles z) {
#if defined(__AVX512F__)
  return _mm512_fmadd_pd(x, y, z);
#elif defined(__AVX2__)
  return _mm256_fmadd_pd(x, y, z);
#else
  return Doubles{__builtin_fma(x[0], y[0], z[0]), __builtin_fma(x[1], y[1], z[1])};
#endif
}

/// A block as a whole number of steps: the last is a copy, padded with zeros.
template <BlockTerms Kind, class Real>
class Steps {
 public:
  Steps(const Real* x, const Real* y, std::size_t length)
      : x_(x), y_(Kind == BlockTerms::products ? y : x), whole_(length / kStep * kStep), rest_(length - whole_) {
    if (rest_ == 0) return;
    for (std::size_t i = 0; i < kStep; ++i) {
      x_rest_[i] = i < rest_ ? x_[whole_ + i] : 0;
      y_rest_[i] = i < rest_ ? y_[whole_ + i] : 0;
    }
  }

  /// Calls `visit(chain, x, y)` for every vector. It fetches the next block meanwhile.
  template <class Visit>
  [[gnu::always_inline]] void for_each(Visit visit) const {
    for (std::size_t i = 0; i < whole_; i += kStep) {
      fetch_next(x_ + i);
      if constexpr (Kind == BlockTerms::products) fetch_next(y_ + i);
      step(x_ + i, y_ + i, visit);
    }
    if (rest_ != 0) step(x_rest_, y_rest_, visit);
  }

 private:
  [[gnu::always_inline]] static void fetch_next(const Real* current) {
    constexpr std::size_t kCacheLine = 64;
    // As an integer, since the address may lie past the array.
    const auto next = reinterpret_cast<std::uintptr_t>(current) + kBlockLength * sizeof(Real);
    for (std::size_t offset = 0; offset < kStep * sizeof(Real); offset += kCacheLine) {
      __builtin_prefetch(reinterpret_cast<const void*>(next + offset));  // NOLINT(performance-no-int-to-ptr)
    }
  }

  template <class Visit>
  [[gnu::always_inline]] static void step(const Real* x, const Real* y, Visit& visit) {
#pragma GCC unroll 4
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      const Doubles first = load(x + chain * kLanes);
      visit(chain, first, Kind == BlockTerms::products ? load(y + chain * kLanes) : first);
    }
  }

  const Real* x_;
  const Real* y_;
  std::size_t whole_;
  std::size_t rest_;
  Real x_rest_[kStep];
  Real y_rest_[kStep];
};

/// Finds the extent of terms. Without `Smallest`, that end is the least possible, which no window holds.
template <BlockTerms Kind, bool Smallest>
class Gauge {
 public:
  [[gnu::always_inline]] void include(Doubles x, Doubles y) {
    auto size = as<Words>(Kind == BlockTerms::values ? x : x * y);
    if constexpr (Kind != BlockTerms::squares) size &= ~Encoding<double>::kSign;
    const auto halves = as<HalfWords>(size);
    const HalfWords high = largest_;
    largest_ = halves > high ? halves : high;
    if constexpr (Smallest) {
      // A true zero becomes all ones, and so drops out of the minimum.
      const auto key = as<HalfWords>(Kind == BlockTerms::values ? size - 1 : size | as<Words>((x == 0) | (y == 0)));
      const HalfWords low = smallest_;
      smallest_ = key < low ? key : low;
    }
  }

  [[nodiscard, gnu::always_inline]] Extent extent() const {
    Extent extent{0, Smallest ? Extent::kNone : 0};
    const Words high = as<Words>(largest_) >> 32;
    const Words low = as<Words>(smallest_) >> 32;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      extent.largest = high[lane] > extent.largest ? high[lane] : extent.largest;
      extent.smallest = low[lane] < extent.smallest ? low[lane] : extent.smallest;
    }
    return extent;
  }

 private:
  // Compared in halves, since AVX2 has no 64-bit minimum. Only the high halves are read.
  HalfWords largest_{};
  HalfWords smallest_ = ~HalfWords{};
};

template <std::size_t Chains>
class Levels {
 public:
  explicit Levels(Window window) : window_(window) {
    for (std::size_t chain = 0; chain < Chains; ++chain) {
      upper_[chain] = as<Doubles>(Words{} + static_cast<std::uint64_t>(empty_level(window.upper_unit())));
      lower_[chain] = as<Doubles>(Words{} + static_cast<std::uint64_t>(empty_level(window.lower_unit())));
    }
  }

  [[gnu::always_inline]] void add(std::size_t chain, Doubles term) {
    const Doubles before = upper_[chain];
    upper_[chain] += term;
    lower_[chain] += term + (before - upper_[chain]);
  }

  /// Exact for products of floats that the window holds. Otherwise it is off by less than the lower unit.
  [[gnu::always_inline]] void add_product(std::size_t chain, Doubles x, Doubles y) {
    const Doubles before = upper_[chain];
    upper_[chain] = fused(x, y, before);
    lower_[chain] += fused(x, y, before - upper_[chain]);
  }

  [[gnu::always_inline]] void append_to(Condensed& sum) const {
    append(upper_, window_.upper_unit(), sum);
    append(lower_, window_.lower_unit(), sum);
  }

 private:
  [[gnu::always_inline]] static void append(const Doubles (&level)[Chains], int unit, Condensed& sum) {
    Words counts{};
    for (const Doubles chain : level) counts += as<Words>(chain) - static_cast<std::uint64_t>(empty_level(unit));
    std::uint64_t count = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) count += counts[lane];
    sum.count[sum.parts] = static_cast<std::int64_t>(count);
    sum.unit[sum.parts++] = unit;
  }

  Window window_;
  Doubles upper_[Chains];
  Doubles lower_[Chains];
};

template <BlockTerms Kind, class Real>
Extent measure(const Steps<Kind, Real>& steps) {
  Gauge<Kind, true> gauge;
  steps.for_each([&](std::size_t, Doubles x, Doubles y) { gauge.include(x, y); });
  return gauge.extent();
}

/// Adds the terms in `window` and measures them as it goes: the sum means something only if they turn out to suit.
/// A `Rough` pass never claims to be exact, which lets it drop the rounding errors of products and half the measuring.
template <bool Rough, BlockTerms Kind, class Real>
Extent add_terms(const Steps<Kind, Real>& steps, Window window, Condensed& sum) {
  constexpr bool kHasErrors = Kind != BlockTerms::values && sizeof(Real) == sizeof(double) && !Rough;
  // AVX2 has only 16 registers, so there it uses as few chains as can take a block.
  constexpr std::size_t kUsed = kLanes == 4 && !Rough ? 2 : kChains;
  Gauge<Kind, !Rough> gauge;
  Levels<kUsed> terms(window);
  Levels<kUsed> errors(window.for_product_errors());
  steps.for_each([&](std::size_t chain, Doubles x, Doubles y) {
    gauge.include(x, y);
    if constexpr (Kind == BlockTerms::values) {
      terms.add(chain % kUsed, x);
    } else if constexpr (kHasErrors) {
      const Doubles product = x * y;
      terms.add(chain % kUsed, product);
      errors.add(chain % kUsed, fused(x, y, -product));
    } else {
      terms.add_product(chain % kUsed, x, y);
    }
  });
  sum.parts = 0;
  terms.append_to(sum);
  if constexpr (kHasErrors) errors.append_to(sum);
  return gauge.extent();
}

template <BlockTerms Kind, class Real>
Condensed::Outcome outcome_of(const Guess& guess, const Extent& extent, Accuracy accuracy) {
  using Outcome = Condensed::Outcome;
  // A window far above the terms gives a needlessly loose error bound, unless an earlier block has set that bound.
  constexpr int kMostUnusedPlaces = 8;
  if (extent.largest == 0 && extent.smallest == Extent::kNone) return Outcome::zeros;
  if (guess.window.holds(extent, kTermPrecision < Real, Kind == BlockTerms::values ? 1 : 2 >)) return Outcome::exact;
  const int unused = guess.window.top - extent.top();
  const bool close = unused >= 0 && (unused <= kMostUnusedPlaces || guess.gave_estimate);
  return close && accuracy == Accuracy::estimate ? Outcome::estimate : Outcome::refused;
}

}  // namespace

template <InstructionSet Set, BlockTerms Kind, class Real>
Condensed condense(const Real* x, const Real* y, std::size_t length, Accuracy accuracy, Guess& guess) {
  using Outcome = Condensed::Outcome;
  const Steps<Kind, Real> steps(x, y, length);
  Condensed sum{};
  const auto add = [&] {
    // Squares cannot cancel, so an estimate all but always settles their rounding.
    if constexpr (Kind == BlockTerms::squares) {
      if (accuracy == Accuracy::estimate) return add_terms<true>(steps, guess.window, sum);
    }
    return add_terms<false>(steps, guess.window, sum);
  };

  sum.outcome = guess.known ? outcome_of<Kind, Real>(guess, add(), accuracy) : Outcome::refused;
  if (sum.outcome == Outcome::refused) {
    const Extent extent = measure(steps);
    guess = {false, false, Window::around(extent)};
    sum.outcome = outcome_of<Kind, Real>(guess, extent, accuracy);
    guess.known = sum.outcome == Outcome::exact || sum.outcome == Outcome::estimate;
    if (guess.known) sum.outcome = outcome_of<Kind, Real>(guess, add(), accuracy);
  }
  guess.gave_estimate |= sum.outcome == Outcome::estimate;
  return sum;
}

constexpr InstructionSet kSet = InstructionSet::LOCKSTEP_REDUCE_INSTRUCTION_SET;
template Condensed condense<kSet, BlockTerms::values>(const float*, const float*, std::size_t, Accuracy, Guess&);
template Condensed condense<kSet, BlockTerms::squares>(const float*, const float*, std::size_t, Accuracy, Guess&);
template Condensed condense<kSet, BlockTerms::products>(const float*, const float*, std::size_t, Accuracy, Guess&);
template Condensed condense<kSet, BlockTerms::values>(const double*, const double*, std::size_t, Accuracy, Guess&);
template Condensed condense<kSet, BlockTerms::squares>(const double*, const double*, std::size_t, Accuracy, Guess&);
template Condensed condense<kSet, BlockTerms::products>(const double*, const double*, std::size_t, Accuracy, Guess&);

}  // namespace lockstep::reduce::detail
