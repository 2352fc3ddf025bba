#pragma once

// The sums behind energies and pressure, and each interaction's and atom's terms in them.

#include "lockstep/numerics/quanta.hpp"
#include "lockstep/physics/potential.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

/// Indices into Totals. A tensor takes six, in the order xx, yy, zz, xy, xz, yz.
enum Channel : int {  // NOLINT(performance-enum-size): used in index arithmetic
  kPairEnergy = 0,
  kBondEnergy = 1,
  kAngleEnergy = 2,
  kDihedralEnergy = 3,
  kImproperEnergy = 4,
  kCoulombEnergy = 5,  ///< its terms are not in kPairEnergy
  kVirial = 6,
  kInteractionChannels = 12,
  kKinetic = 12,  ///< the sum of m v v
  kChannels = 18,
};

/// Each is exact, rounded once. Those of the interactions are in kernel units.
struct Totals {
  double channel[kChannels];
};

/// Adding 0 removes the sign of a zero, which would depend on the number of idle lanes.
LOCKSTEP_INLINE double finish_total(int channel, double rounded_sum, bool interactions_count_twice) {
  return (interactions_count_twice && channel < kInteractionChannels ? 0.5 * rounded_sum : rounded_sum) + 0.0;
}

/// Calls take(component, a[row] * b[column]) for the six components of a symmetric tensor.
template <class T, class Take>
LOCKSTEP_INLINE void for_each_product(const Vec3<T>& a, const Vec3<T>& b, Take take) {
  take(0, a[0] * b[0]);
  take(1, a[1] * b[1]);
  take(2, a[2] * b[2]);
  take(3, a[0] * b[1]);
  take(4, a[0] * b[2]);
  take(5, a[1] * b[2]);
}

/// The diagonal of the virial, in each lane. Its user keeps the terms within the limits of EnergySum.
template <class T>
struct DiagonalVirial {
  EnergySum<T> along[3];

  LOCKSTEP_INLINE void add(const Vec3<T>& separation, T force_over_distance) {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) along[axis].add(force_over_distance * separation[axis] * separation[axis]);
  }
};

/// Sums the energy and virial of interactions in each lane, as long as they are of ordinary size.
template <class T>
class FastTally {
 public:
  LOCKSTEP_INLINE void add(const Vec3<T>& separation, T distance_squared, const Interaction<T>& interaction) {
    const T size =
        math::fma(math::abs(interaction.force_over_distance), distance_squared, math::abs(interaction.energy));
    energy_.add(interaction.energy);
    add_virial(size, scaled(interaction.force_over_distance, separation), separation);
  }

  LOCKSTEP_INLINE void add(const Pull<T>& pull) { add(pull, energy_); }

  /// The same with the energy going elsewhere.
  LOCKSTEP_INLINE void add(const Pull<T>& pull, EnergySum<T>& energy) {
    const T reach = distance_bound(math::norm_squared(pull.separation));
    energy.add(pull.energy);
    add_virial(math::fma(pull.force_bound(), reach, math::abs(pull.energy)), pull.force, pull.separation);
  }

  /// The energy so far, which then starts again from zero.
  LOCKSTEP_INLINE EnergySum<T> take_energy() {
    const EnergySum<T> energy = energy_;
    energy_ = {};
    return energy;
  }

  /// If not, the wide path must be taken instead.
  LOCKSTEP_INLINE bool holds() const { return !math::any(load_ >= EnergySum<T>::kTotalLimit); }

  /// Calls take(channel, part), the same number of times whatever was added.
  template <class Take>
  LOCKSTEP_INLINE void for_each_part(int energy_channel, Take take) const {
    energy_.for_each_part([&](double part) LOCKSTEP_LAMBDA { take(energy_channel, part); });
    LOCKSTEP_UNROLL
    for (int component = 0; component < 6; ++component) {
      virial_[component].for_each_part([&](double part) LOCKSTEP_LAMBDA { take(kVirial + component, part); });
    }
  }

 private:
  LOCKSTEP_INLINE void add_virial(T size, const Vec3<T>& force, const Vec3<T>& separation) {
    load_ += size < EnergySum<T>::kTermLimit ? size : math::splat<T>(EnergySum<T>::kTotalLimit);
    for_each_product(force, separation, [&](int component, T term) LOCKSTEP_LAMBDA { virial_[component].add(term); });
  }

  T load_{};
  EnergySum<T> energy_;
  EnergySum<T> virial_[6];
};

}  // namespace lockstep
