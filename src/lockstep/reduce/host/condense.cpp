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

  /// Calls `visit(chain, x, y)` for every vector. A pass that does arithmetic fetches the next block meanwhile.
  template <bool FetchNext, class Visit>
  [[gnu::always_inline]] void for_each(Visit visit) const {
    for (std::size_t i = 0; i < whole_; i += kStep) {
      if constexpr (FetchNext) fetch_next(x_ + i);
      if constexpr (FetchNext && Kind == BlockTerms::products) fetch_next(y_ + i);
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

/// Without `Smallest`, that end of the extent is the least possible, which no window holds.
template <bool Smallest, BlockTerms Kind, class Real>
Extent measure(const Steps<Kind, Real>& steps) {
  // Compared in halves, since AVX2 has no 64-bit minimum. Only the high halves are read.
  HalfWords largest[2] = {};
  HalfWords smallest[2] = {~HalfWords{}, ~HalfWords{}};
  steps.template for_each<false>([&](std::size_t chain, Doubles x, Doubles y) {
    auto size = as<Words>(Kind == BlockTerms::values ? x : x * y);
    if constexpr (Kind != BlockTerms::squares) size &= ~Encoding<double>::kSign;
    HalfWords& high = largest[chain % 2];
    high = as<HalfWords>(size) > high ? as<HalfWords>(size) : high;
    if constexpr (Smallest) {
      // A true zero becomes all ones, and so drops out of the minimum.
      const auto key = as<HalfWords>(Kind == BlockTerms::values ? size - 1 : size | as<Words>((x == 0) | (y == 0)));
      HalfWords& low = smallest[chain % 2];
      low = key < low ? key : low;
    }
  });
  const auto high = as<Words>(largest[0] > largest[1] ? largest[0] : largest[1]) >> 32;
  const auto low = as<Words>(smallest[0] < smallest[1] ? smallest[0] : smallest[1]) >> 32;
  Extent extent{0, Smallest ? Extent::kNone : 0};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    extent.largest = high[lane] > extent.largest ? high[lane] : extent.largest;
    extent.smallest = low[lane] < extent.smallest ? low[lane] : extent.smallest;
  }
  return extent;
}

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
void add_terms(const Steps<Kind, Real>& steps, Window window, Condensed& sum) {
  Levels<kChains> levels(window);
  steps.template for_each<true>([&](std::size_t chain, Doubles x, Doubles y) {
    if constexpr (Kind == BlockTerms::values) {
      levels.add(chain, x);
    } else {
      levels.add_product(chain, x, y);
    }
  });
  levels.append_to(sum);
}

/// A product of doubles is two doubles: the rounded product and its error.
template <BlockTerms Kind>
void add_split_products(const Steps<Kind, double>& steps, Window window, Condensed& sum) {
  // Twice the levels, so as few chains as can take a block: AVX2 has only 16 registers.
  constexpr std::size_t kFewer = kLanes >= 4 ? 2 : kChains;
  Levels<kFewer> products(window);
  Levels<kFewer> errors(window.for_product_errors());
  steps.template for_each<true>([&](std::size_t chain, Doubles x, Doubles y) {
    const Doubles product = x * y;
    products.add(chain % kFewer, product);
    errors.add(chain % kFewer, fused(x, y, -product));
  });
  products.append_to(sum);
  errors.append_to(sum);
}

}  // namespace

template <InstructionSet Set, BlockTerms Kind, class Real>
Condensed condense(const Real* x, const Real* y, std::size_t length, Accuracy accuracy) {
  using Outcome = Condensed::Outcome;
  constexpr int kFactors = Kind == BlockTerms::values ? 1 : 2;
  const Steps<Kind, Real> steps(x, y, length);
  const bool may_estimate = accuracy == Accuracy::estimate;

  // Squares cannot cancel, so an estimate all but always settles their rounding, at half the cost.
  Extent extent{};
  if (Kind == BlockTerms::squares && may_estimate) extent = measure<false>(steps);
  if (extent.largest == 0) extent = measure<true>(steps);
  if (extent.smallest == Extent::kNone && extent.largest == 0) return {Outcome::zeros, 0, {}, {}};

  const Window window = Window::nearest(extent.top());
  const bool exact = window.holds(extent, kTermPrecision<Real, kFactors>);
  if (!exact && !(may_estimate && window.top == extent.top())) return {Outcome::refused, 0, {}, {}};

  Condensed sum{exact ? Outcome::exact : Outcome::estimate, 0, {}, {}};
  if constexpr (kFactors == 2 && sizeof(Real) == sizeof(double)) {
    if (exact) {
      add_split_products(steps, window, sum);
      return sum;
    }
  }
  add_terms(steps, window, sum);
  return sum;
}

constexpr InstructionSet kSet = InstructionSet::LOCKSTEP_REDUCE_INSTRUCTION_SET;
template Condensed condense<kSet, BlockTerms::values>(const float*, const float*, std::size_t, Accuracy);
template Condensed condense<kSet, BlockTerms::squares>(const float*, const float*, std::size_t, Accuracy);
template Condensed condense<kSet, BlockTerms::products>(const float*, const float*, std::size_t, Accuracy);
template Condensed condense<kSet, BlockTerms::values>(const double*, const double*, std::size_t, Accuracy);
template Condensed condense<kSet, BlockTerms::squares>(const double*, const double*, std::size_t, Accuracy);
template Condensed condense<kSet, BlockTerms::products>(const double*, const double*, std::size_t, Accuracy);

}  // namespace lockstep::reduce::detail
