// The IEEE 754 encodings, read as integers so that no compiler flag or rounding mode can change a result.
#pragma once

#include <cstdint>
#include <cstring>

// Always inlined: an out-of-line copy from a file built for AVX could otherwise be linked into portable code.
#ifdef __CUDACC__
#define LOCKSTEP_REDUCE_INLINE __host__ __device__ __forceinline__
#else
#define LOCKSTEP_REDUCE_INLINE inline __attribute__((always_inline))
#endif

#ifdef __CUDA_ARCH__
#define LOCKSTEP_REDUCE_ROLLED _Pragma("unroll 1")
#else
#define LOCKSTEP_REDUCE_ROLLED
#endif

namespace lockstep::reduce::detail {

__extension__ using Uint128 = unsigned __int128;
__extension__ using Int128 = __int128;

template <class To, class From>
LOCKSTEP_REDUCE_INLINE To reinterpret_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

template <class Word, int Precision, int MaxExponent>
struct BinaryEncoding {
  using Bits = Word;
  static constexpr int kPrecision = Precision;
  static constexpr int kMaxExponent = MaxExponent;
  static constexpr int kLowestBit = 2 - MaxExponent - Precision;  // exponent of the smallest subnormal
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits kHiddenBit = Bits{1} << (Precision - 1);
  static constexpr Bits kInfinity = kSign - kHiddenBit;
  static constexpr Bits kNan = kInfinity | kHiddenBit >> 1;
};

template <class Real>
struct Encoding;
template <>
struct Encoding<float> : BinaryEncoding<std::uint32_t, 24, 127> {};
template <>
struct Encoding<double> : BinaryEncoding<std::uint64_t, 53, 1023> {};

// What an integer cannot hold. The flags of two sums combine by OR.
inline constexpr std::uint32_t kSawNan = 1;
inline constexpr std::uint32_t kSawPlusInfinity = 2;
inline constexpr std::uint32_t kSawMinusInfinity = 4;
inline constexpr std::uint32_t kSawNonFinite = kSawNan | kSawPlusInfinity | kSawMinusInfinity;
// A zero total is -0 only if there were terms and none had a plus sign.
inline constexpr std::uint32_t kSawTerm = 8;
inline constexpr std::uint32_t kSawPlusSign = 16;

/// (-1)^negative * significand * 2^exponent. Infinities and NaNs read as numbers just past the finite range.
struct Unpacked {
  std::uint64_t significand;
  int exponent;
  bool negative;
};

template <class Real>
LOCKSTEP_REDUCE_INLINE Unpacked unpack(Real value) {
  using E = Encoding<Real>;
  const auto bits = reinterpret_bits<typename E::Bits>(value);
  // The sign and the exponent are in the high 32 bits, and a GPU does half the work on those alone.
  constexpr int kLowBits = 8 * sizeof(Real) - 32;
  constexpr int kFieldShift = E::kPrecision - 1 - kLowBits;
  const auto high = static_cast<std::uint32_t>(bits >> kLowBits);
  const std::uint32_t field = (high & 0x7fffffff) >> kFieldShift;
  // Taking all but one off the exponent field leaves the hidden bit in place. A subnormal has neither.
  const std::uint32_t steps = (field > 1 ? field : 1) - 1;
  const std::uint64_t leading = (high & 0x7fffffff) - (steps << kFieldShift);
  return {leading << kLowBits | (bits & ((std::uint64_t{1} << kLowBits) - 1)), static_cast<int>(steps) + E::kLowestBit,
          high >> 31 != 0};
}

LOCKSTEP_REDUCE_INLINE std::uint64_t magnitude_bits(double value) {
  return reinterpret_bits<std::uint64_t>(value) & ~Encoding<double>::kSign;
}

LOCKSTEP_REDUCE_INLINE std::uint32_t flags_of(std::uint64_t magnitude, bool negative) {
  // Arithmetic, since a branch on the sign cannot be predicted.
  const std::uint32_t sign = kSawTerm + kSawPlusSign - kSawPlusSign * static_cast<std::uint32_t>(negative);
  if (__builtin_expect(magnitude < Encoding<double>::kInfinity, 1)) return sign;
  if (magnitude > Encoding<double>::kInfinity) return kSawNan;
  return negative ? kSawMinusInfinity : kSawPlusInfinity;
}

LOCKSTEP_REDUCE_INLINE std::uint32_t flags_of(double value) {
  return flags_of(magnitude_bits(value), unpack(value).negative);
}

LOCKSTEP_REDUCE_INLINE std::uint32_t flags_of_product(double x, double y) {
  const std::uint64_t a = magnitude_bits(x);
  const std::uint64_t b = magnitude_bits(y);
  const std::uint64_t larger = a > b ? a : b;
  if (larger == Encoding<double>::kInfinity && (a == 0 || b == 0)) return kSawNan;
  return flags_of(larger, unpack(x).negative != unpack(y).negative);
}

/// `word` must not be zero.
LOCKSTEP_REDUCE_INLINE int leading_zeros(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(word));
#else
  return __builtin_clzll(word);
#endif
}

}  // namespace lockstep::reduce::detail
