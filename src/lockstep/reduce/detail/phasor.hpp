// The arithmetic of a phasor sum, shared by host and device. Every rounding is written out, and the terms are summed
// as integers, so neither the processor nor the order of the terms changes a bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lockstep/reduce/detail/request.hpp"
#include "lockstep/reduce/detail/rounding.hpp"

namespace lockstep::reduce::detail {

/// As many terms as `PhasorRun` can take.
inline constexpr int kPhasorRunLength = 256;

LOCKSTEP_REDUCE_INLINE float fused(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
LOCKSTEP_REDUCE_INLINE double fused(double x, double y, double z) { return __builtin_fma(x, y, z); }

/// Horner's rule, from the highest coefficient down.
template <class Real, class... Lower>
LOCKSTEP_REDUCE_INLINE Real polynomial(Real z, Real highest, Lower... lower) {
  ((highest = fused(highest, z, lower)), ...);
  return highest;
}

// Chebyshev fits of sin(pi f) / f and cos(pi f) for |f| <= 1/2, in z = f^2.
LOCKSTEP_REDUCE_INLINE float sin_pi_over_f(float z) {
  return polynomial(z, 0x1.3e1420p-4F, -0x1.32531ep-1F, 0x1.4668f0p+1F, -0x1.4abbc4p+2F, 0x1.921fb6p+1F);
}
LOCKSTEP_REDUCE_INLINE float cos_pi(float z) {
  return polynomial(z, -0x1.937d98p-6F, 0x1.e16eacp-3F, -0x1.55d24ap+0F, 0x1.03c1eep+2F, -0x1.3bd3ccp+2F, 1.0F);
}
LOCKSTEP_REDUCE_INLINE double sin_pi_over_f(double z) {
  return polynomial(z, 0x1.9d462020fcc78p-21, -0x1.6f7acdb8f6580p-16, 0x1.e8f3675ee37ddp-12, -0x1.e3074dfaf87afp-8,
                    0x1.5078348551854p-4, -0x1.32d2cce627c86p-1, 0x1.466bc6775aa7dp+1, -0x1.4abbce625be52p+2,
                    0x1.921fb54442d18p+1);
}
LOCKSTEP_REDUCE_INLINE double cos_pi(double z) {
  return polynomial(z, 0x1.179a329ef4140p-18, -0x1.b6a6feabe52e9p-14, 0x1.f9d2c1f3b2167p-10, -0x1.a6d1f12b0bef2p-6,
                    0x1.e1f5068620bcbp-3, -0x1.55d3c7e3c9051p+0, 0x1.03c1f081b5a9fp+2, -0x1.3bd3cc9be45dep+2, 1.0);
}

struct Triple {
  double x;
  double y;
  double z;
};

template <class Real>
LOCKSTEP_REDUCE_INLINE Triple triple_at(const Arrays& arrays, std::size_t index) {
  const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(index) * arrays.stride;
  return {static_cast<const Real*>(arrays.data[0])[at], static_cast<const Real*>(arrays.data[1])[at],
          static_cast<const Real*>(arrays.data[2])[at]};
}

/// A direction over pi, so that phases come out in half turns and reduce without error.
template <class Real>
LOCKSTEP_REDUCE_INLINE Triple half_turn_direction(const PhasorSums& job, std::size_t index) {
  constexpr double kOneOverPi = 0x1.45f306dc9c883p-2;
  const Triple r = triple_at<Real>(job.directions, index);
  return {r.x * kOneOverPi, r.y * kOneOverPi, r.z * kOneOverPi};
}

LOCKSTEP_REDUCE_INLINE double phase_of(const Triple& direction, const Triple& position) {
  return fused(direction.z, position.z, fused(direction.y, position.y, direction.x * position.x));
}

template <class Real>
LOCKSTEP_REDUCE_INLINE double weight_at(const PhasorSums& job, std::size_t index) {
  return job.weights == nullptr ? 1.0 : static_cast<const Real*>(job.weights)[index];
}

struct GroupRange {
  std::uint64_t begin;
  std::uint64_t end;
  bool valid;
};

LOCKSTEP_REDUCE_INLINE GroupRange group_range(const PhasorSums& job, std::size_t group) {
  if (job.group_offsets == nullptr) return {0, job.positions.length, true};
  const std::uint64_t begin = job.group_offsets[group];
  const std::uint64_t end = job.group_offsets[group + 1];
  return begin <= end && end <= job.positions.length ? GroupRange{begin, end, true} : GroupRange{0, 0, false};
}

/// Upper bounds on a group's |x|, |y|, |z| and |weight|: their float64 encodings, rounded up to the high word.
struct GroupBounds {
  static constexpr int kWeight = 3;
  std::uint32_t high[4];

  LOCKSTEP_REDUCE_INLINE void include(const Triple& position, double weight) {
    const double values[] = {position.x, position.y, position.z, weight};
    for (int k = 0; k < 4; ++k) {
      const auto word = static_cast<std::uint32_t>((magnitude_bits(values[k]) + 0xffffffff) >> 32);
      high[k] = word > high[k] ? word : high[k];
    }
  }

  /// The least e with every |weight| <= 2^e, but no less than -1022.
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE int weight_exponent() const {
    return high[kWeight] == 0 ? 0 : static_cast<int>((high[kWeight] - 1) >> 20) - 1022;
  }

  /// Whether all is finite and the phases are small enough to mean something.
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE bool admits(const Triple& direction) const {
    const Triple size{__builtin_fabs(direction.x), __builtin_fabs(direction.y), __builtin_fabs(direction.z)};
    return phase_of(size, {bound(0), bound(1), bound(2)}) < 0x1p48 && weight_exponent() < 1024;
  }

  [[nodiscard]] LOCKSTEP_REDUCE_INLINE double bound(int k) const {
    return reinterpret_bits<double>(std::uint64_t{high[k]} << 32);
  }

  /// The weight over 2^weight_exponent(), in two steps since that power's reciprocal may be subnormal.
  template <class Real>
  [[nodiscard]] LOCKSTEP_REDUCE_INLINE Real scaled(double weight) const {
    const int exponent = weight_exponent();
    const auto first = reinterpret_bits<double>(static_cast<std::uint64_t>(1023 - exponent / 2) << 52);
    const auto second = reinterpret_bits<double>(static_cast<std::uint64_t>(1023 - (exponent - exponent / 2)) << 52);
    return static_cast<Real>(weight * first * second);
  }
};

/// Sums in quanta, which are the last bit of a `Real` between 2 and 4.
struct PhasorTotal {
  Int128 sin;
  Int128 cos;
};

/// The sums of a short run of terms, in one machine word each. `PhasorRun{}` is empty.
template <class Real>
class PhasorRun {
 public:
  /// `weight` is at most 1 in magnitude.
  LOCKSTEP_REDUCE_INLINE void add(const Triple& direction, const Triple& position, Real weight) {
    constexpr double kRounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
    const double phase = phase_of(direction, position);
    const double rounded = phase + kRounder;
    const auto f = static_cast<Real>(phase - (rounded - kRounder));
    // An odd number of half turns flips both signs.
    const Bits flip = static_cast<Bits>(reinterpret_bits<std::uint64_t>(rounded)) << (8 * sizeof(Bits) - 1);
    const auto signed_weight = reinterpret_bits<Real>(reinterpret_bits<Bits>(weight) ^ flip);
    const Real z = f * f;
    sin_ += reinterpret_bits<Bits>(fused(signed_weight * f, sin_pi_over_f(z), kOrigin));
    cos_ += reinterpret_bits<Bits>(fused(signed_weight, cos_pi(z), kOrigin));
  }

  LOCKSTEP_REDUCE_INLINE void add_to(PhasorTotal& total, int terms) const {
    const Bits origins = reinterpret_bits<Bits>(kOrigin) * static_cast<Bits>(terms);
    total.sin += static_cast<std::make_signed_t<Bits>>(sin_ - origins);
    total.cos += static_cast<std::make_signed_t<Bits>>(cos_ - origins);
  }

 private:
  using Bits = typename Encoding<Real>::Bits;
  // Added to a term, it rounds the term to quanta and makes the encoding count them.
  static constexpr Real kOrigin = 3;

  Bits sin_;
  Bits cos_;
};

template <class Real>
LOCKSTEP_REDUCE_INLINE Real from_quanta(Int128 quanta, int weight_exponent) {
  if (quanta == 0) return 0;
  const auto magnitude = static_cast<Uint128>(quanta < 0 ? -quanta : quanta);
  const auto high = static_cast<std::uint64_t>(magnitude >> 64);
  const int shift = (high != 0 ? leading_zeros(high) : 64 + leading_zeros(static_cast<std::uint64_t>(magnitude))) - 2;
  const int exponent = weight_exponent + 2 - Encoding<Real>::kPrecision - shift;
  return round_sum<Real>({magnitude << shift, exponent, false, quanta < 0, 0});
}

template <class Real>
LOCKSTEP_REDUCE_INLINE void write_phasor(const PhasorSums& job, std::size_t direction, std::size_t group,
                                         const PhasorTotal& total, const GroupBounds& bounds) {
  const bool meaningful = group_range(job, group).valid && bounds.admits(half_turn_direction<Real>(job, direction));
  Real* result = static_cast<Real*>(job.result) + 2 * (direction * job.groups + group);
  result[0] = meaningful ? from_quanta<Real>(total.sin, bounds.weight_exponent()) : not_a_number<Real>();
  result[1] = meaningful ? from_quanta<Real>(total.cos, bounds.weight_exponent()) : not_a_number<Real>();
}

}  // namespace lockstep::reduce::detail
