#pragma once

// Kernels measure force in quanta and length in the length unit, so their unit of energy is the product. Every term of
// a sum is first rounded to a whole number of quanta. Sums of such terms are exact, in any order.

#include <cstdint>

#include "lockstep/numerics/lanes.hpp"

namespace lockstep {

/// A force quantum is 2^-kForceQuantumBits of the force field's typical force.
template <class Real>
inline constexpr int kForceQuantumBits = sizeof(Real) == 4 ? 19 : 50;

/// An atom's force fits an integer as wide as Real if the magnitudes of its interactions' forces add up to less than
/// this.
template <class Real>
inline constexpr Real kFastForceLimit = static_cast<Real>(sizeof(Real) == 4 ? 0x1.fp30 : 0x1.fp62);

/// Energies and virials are rounded to this many kernel units.
inline constexpr double kEnergyQuantum = 0x1p-5;

/// The most terms that a fast sum may hold. Longer sums take the wide path.
inline constexpr int kMostFastTerms = 65535;

/// At least the distance, without a square root.
template <class T>
LOCKSTEP_INLINE T distance_bound(T distance_squared) {
  return math::fma(distance_squared, math::splat<T>(0.5), math::splat<T>(0.5));
}

LOCKSTEP_INLINE double round_force(double force) { return ::rint(force); }

LOCKSTEP_INLINE double round_energy(double energy) {
  return math::abs(energy) < 0x1p52 ? ::rint(energy / kEnergyQuantum) * kEnergyQuantum : energy;
}

/// The sum of round_energy(term) in each lane, in two integers, with neither conversions nor float64.
template <class T>
class EnergySum {
  using Real = ElementOf<T>;
  static constexpr auto kFine = static_cast<Real>(kEnergyQuantum);
  static constexpr auto kCoarse = kFine * static_cast<Real>(sizeof(Real) == 4 ? 0x1p16 : 0x1p47);

 public:
  /// The sum holds if each term is smaller than the first of these, and all together than the second.
  static constexpr Real kTermLimit = kCoarse * math::kRoundingMagic<Real> / 4;
  static constexpr Real kTotalLimit = kCoarse * static_cast<Real>(sizeof(Real) == 4 ? 0x1p30 : 0x1p62);

  LOCKSTEP_INLINE void add(T term) {
    constexpr Real kCoarseMagic = kCoarse * math::kRoundingMagic<Real>;
    constexpr Real kFineMagic = kFine * math::kRoundingMagic<Real>;
    const T high = term + kCoarseMagic;
    const T low = (term - (high - kCoarseMagic)) + kFineMagic;
    coarse_ += math::bit_cast<BitsOf<T>>(high) - math::bit_cast<BitsOf<Real>>(kCoarseMagic);
    fine_ += math::bit_cast<BitsOf<T>>(low) - math::bit_cast<BitsOf<Real>>(kFineMagic);
  }

  /// Calls `take` with a fixed number of doubles whose exact sum is that of the lanes.
  template <class Take>
  LOCKSTEP_INLINE void for_each_part(Take take) const {
    SignedOf<Real> coarse[kLanes<T>];
    SignedOf<Real> fine[kLanes<T>];
    __builtin_memcpy(coarse, &coarse_, sizeof coarse);
    __builtin_memcpy(fine, &fine_, sizeof fine);
    for (int lane = 0; lane < kLanes<T>; ++lane) {
      if constexpr (sizeof(Real) == 4) {
        take(static_cast<double>(coarse[lane]) * kCoarse + static_cast<double>(fine[lane]) * kFine);
      } else {
        take(static_cast<double>(coarse[lane] >> 32) * 0x1p32 * kCoarse);
        take(static_cast<double>(coarse[lane] & 0xffffffff) * kCoarse);
        take(static_cast<double>(fine[lane] >> 32) * 0x1p32 * kFine);
        take(static_cast<double>(fine[lane] & 0xffffffff) * kFine);
      }
    }
  }

 private:
  BitsOf<T> coarse_{};
  BitsOf<T> fine_{};
};

}  // namespace lockstep
