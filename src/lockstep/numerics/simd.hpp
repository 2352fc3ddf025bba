#pragma once

// GCC vector types, and the operations on them that have no operator. Each rounds exactly as its scalar form does.

#include <cstdint>
#include <type_traits>
#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "lockstep/numerics/scalar.hpp"

namespace lockstep {

template <class T, int Count>
struct VectorOf {
  typedef T type __attribute__((vector_size(Count * sizeof(T))));  // NOLINT(modernize-use-using): GCC needs typedef
};

template <class T, int Count>
using Vector = typename VectorOf<T, Count>::type;

template <class V>
concept IsVector = !std::is_class_v<V> && !std::is_pointer_v<V> && requires(V v) {
  v[0];
};

template <IsVector V>
struct LaneTraits<V> {
  using Element = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
  static constexpr int kCount = sizeof(V) / sizeof(Element);
  template <class Other>
  using With = Vector<Other, sizeof(V) / sizeof(Element)>;
  using Word = Vector<std::uint64_t, kCount>;
};

namespace math {

template <class V, class Element, int Bytes>
inline constexpr bool kIsRegisterOf = sizeof(V) == Bytes&& std::is_same_v<ElementOf<V>, Element>;

template <IsVector V>
LOCKSTEP_INLINE V fma(V a, V b, V c) {
#ifdef __AVX512F__
  if constexpr (kIsRegisterOf<V, float, 64>) return _mm512_fmadd_ps(a, b, c);
  if constexpr (kIsRegisterOf<V, double, 64>) return _mm512_fmadd_pd(a, b, c);
#endif
#ifdef __AVX2__
  if constexpr (kIsRegisterOf<V, float, 32>) return _mm256_fmadd_ps(a, b, c);
  if constexpr (kIsRegisterOf<V, double, 32>) return _mm256_fmadd_pd(a, b, c);
#endif
  for (int lane = 0; lane < kLanes<V>; ++lane) a[lane] = fma(a[lane], b[lane], c[lane]);
  return a;
}

template <IsVector V>
LOCKSTEP_INLINE V sqrt(V x) {
#ifdef __AVX512F__
  if constexpr (kIsRegisterOf<V, float, 64>) return _mm512_maskz_sqrt_ps(0xffff, x);
  if constexpr (kIsRegisterOf<V, double, 64>) return _mm512_maskz_sqrt_pd(0xff, x);
#endif
#ifdef __AVX2__
  if constexpr (kIsRegisterOf<V, float, 32>) return _mm256_sqrt_ps(x);
  if constexpr (kIsRegisterOf<V, double, 32>) return _mm256_sqrt_pd(x);
#endif
  for (int lane = 0; lane < kLanes<V>; ++lane) x[lane] = sqrt(x[lane]);
  return x;
}

template <IsVector V>
LOCKSTEP_INLINE V abs(V x) {
  return bit_cast<V>(bit_cast<BitsOf<V>>(x) & (~BitsOf<ElementOf<V>>{} >> 1));
}

template <IsVector V>
LOCKSTEP_INLINE V reciprocal(V x) {
  return ElementOf<V>{1} / x;
}

/// Whether any lane of a comparison's result is true.
template <IsVector Mask>
LOCKSTEP_INLINE bool any(Mask mask) {
#ifdef __AVX512F__
  if constexpr (sizeof(Mask) == 64) return _mm512_test_epi32_mask(__m512i(mask), __m512i(mask)) != 0;
#endif
#ifdef __AVX2__
  if constexpr (sizeof(Mask) == 32) return _mm256_movemask_epi8(__m256i(mask)) != 0;
  if constexpr (sizeof(Mask) == 16) return _mm_movemask_epi8(__m128i(mask)) != 0;
#endif
  ElementOf<Mask> all = 0;
  for (int lane = 0; lane < kLanes<Mask>; ++lane) all |= mask[lane];
  return all != 0;
}

/// Signed integers as reals of the same width, rounded to nearest.
template <IsVector Integers>
LOCKSTEP_INLINE auto to_real(Integers n) {
  if constexpr (sizeof(ElementOf<Integers>) == 4) {
    return __builtin_convertvector(n, LanesOf<float, Integers>);
  } else {
    using V = LanesOf<double, Integers>;
#ifdef __AVX512DQ__
    return __builtin_convertvector(n, V);
#else
    // Each half is exact in the mantissa of a large number, so only the last addition rounds.
    const auto bits = bit_cast<BitsOf<V>>(n);
    const V high = bit_cast<V>((bits >> 32) ^ 0x4530000080000000U) - (0x1p84 + 0x1p63 + 0x1p52);
    return high + bit_cast<V>((bits & 0xffffffffU) | 0x4330000000000000U);
#endif
  }
}

/// Signed integers of either width as doubles, rounded to nearest.
template <IsVector Integers>
LOCKSTEP_INLINE LanesOf<double, Integers> to_double(Integers n) {
  if constexpr (sizeof(ElementOf<Integers>) == 8) return to_real(n);
#ifdef __AVX512F__
  if constexpr (sizeof(ElementOf<Integers>) == 4 && sizeof n == 32) return _mm512_maskz_cvtepi32_pd(0xff, __m256i(n));
#endif
#ifdef __AVX2__
  if constexpr (sizeof(ElementOf<Integers>) == 4 && sizeof n == 16) return _mm256_cvtepi32_pd(__m128i(n));
#endif
  return __builtin_convertvector(n, LanesOf<double, Integers>);
}

/// Unsigned 32-bit lanes as 64-bit ones.
template <IsVector Words>
LOCKSTEP_INLINE LanesOf<std::uint64_t, Words> widen(Words n) {
  using Wide = LanesOf<std::uint64_t, Words>;
#ifdef __AVX512F__
  if constexpr (sizeof n == 32) return Wide(_mm512_maskz_cvtepu32_epi64(0xff, __m256i(n)));
#endif
#ifdef __AVX2__
  if constexpr (sizeof n == 16) return Wide(_mm256_cvtepu32_epi64(__m128i(n)));
#endif
  return __builtin_convertvector(n, Wide);
}

/// The low halves of 64-bit lanes.
template <IsVector Wide>
LOCKSTEP_INLINE LanesOf<std::uint32_t, Wide> narrow(Wide n) {
  using Words = LanesOf<std::uint32_t, Wide>;
#ifdef __AVX2__
  if constexpr (sizeof n == 32) {
    return Words(_mm_shuffle_ps(_mm256_castps256_ps128(__m256(n)), _mm256_extractf128_ps(__m256(n), 1), 0x88));
  }
#endif
#ifdef __AVX512F__
  if constexpr (sizeof n == 64) return Words(_mm512_maskz_cvtepi64_epi32(0xff, __m512i(n)));
#endif
  return __builtin_convertvector(n, Words);
}

/// The larger, or b if either is NaN.
template <IsVector V>
LOCKSTEP_INLINE V max_or_second(V a, V b) {
#ifdef __AVX512F__
  if constexpr (kIsRegisterOf<V, float, 64>) return _mm512_maskz_max_ps(0xffff, a, b);
#endif
#ifdef __AVX2__
  if constexpr (kIsRegisterOf<V, float, 32>) return _mm256_max_ps(a, b);
#endif
  return a > b ? a : b;
}

/// The nearest integers of the same width, ties to even. A lane that does not fit gets an arbitrary value.
template <IsVector V>
LOCKSTEP_INLINE BitsOf<V> to_integer(V x) {
#ifdef __AVX512DQ__
  if constexpr (kIsRegisterOf<V, float, 64>) return BitsOf<V>(_mm512_maskz_cvtps_epi32(0xffff, x));
  if constexpr (kIsRegisterOf<V, double, 64>) return BitsOf<V>(_mm512_cvtpd_epi64(x));
#endif
#ifdef __AVX2__
  if constexpr (kIsRegisterOf<V, float, 32>) return BitsOf<V>(_mm256_cvtps_epi32(x));
#endif
  using Real = ElementOf<V>;
  constexpr int kLowBits = 4 * sizeof(Real);
  constexpr Real kLowMagic = kRoundingMagic<Real>;
  constexpr Real kHighMagic = kLowMagic * static_cast<Real>(std::uint64_t{1} << kLowBits);
  const V high = x + kHighMagic;
  const V low = (x - (high - kHighMagic)) + kLowMagic;
  return ((bit_cast<BitsOf<V>>(high) - bit_cast<BitsOf<Real>>(kHighMagic)) << kLowBits) +
         (bit_cast<BitsOf<V>>(low) - bit_cast<BitsOf<Real>>(kLowMagic));
}

/// The 64-bit products of the low 32 bits of each lane.
template <IsVector Words>
LOCKSTEP_INLINE Words multiply_wide(Words a, std::uint32_t b) {
#ifdef __AVX512F__
  if constexpr (sizeof(Words) == 64) return Words(_mm512_maskz_mul_epu32(0xff, __m512i(a), _mm512_set1_epi64(b)));
#endif
#ifdef __AVX2__
  if constexpr (sizeof(Words) == 32) return Words(_mm256_mul_epu32(__m256i(a), _mm256_set1_epi64x(b)));
#endif
  return (a & 0xffffffffU) * b;
}

/// The high words of the products of 32-bit lanes.
template <IsVector Words>
LOCKSTEP_INLINE Words multiply_high(Words a, std::uint32_t b) {
  const auto pairs = bit_cast<Vector<std::uint64_t, kLanes<Words> / 2>>(a);
  return bit_cast<Words>((multiply_wide(pairs, b) >> 32) | (multiply_wide(pairs >> 32, b) & 0xffffffff00000000U));
}

template <IsVector V>
LOCKSTEP_INLINE V rough_sqrt(V x) {
  return sqrt(x);
}

}  // namespace math
}  // namespace lockstep
