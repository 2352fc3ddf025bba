#pragma once

#include "lockstep/backend/totals.hpp"

namespace lockstep {

/// One interaction's terms, not yet rounded to quanta.
struct WideTerms {
  Vec3<double> force;
  double energy;
  double virial[6];
  bool is_strained;
  bool is_coulomb;

  LOCKSTEP_INLINE double in_channel(int channel, int energy_channel) const {
    double term = channel == (is_coulomb ? kCoulombEnergy : energy_channel) ? energy : 0;
    LOCKSTEP_UNROLL
    for (int component = 0; component < 6; ++component)
      term = channel == kVirial + component ? virial[component] : term;
    return term;
  }
};

// Copies of the longest functions would be much of a kernel's compile time.
#ifdef __CUDACC__
#define LOCKSTEP_ONCE_ON_GPU inline __host__ __device__ __noinline__
#else
#define LOCKSTEP_ONCE_ON_GPU LOCKSTEP_INLINE
#endif

namespace wide {

template <class T>
LOCKSTEP_INLINE void keep(const Pull<T>& pull, WideTerms& terms) {
  terms.force = {pull.force[0], pull.force[1], pull.force[2]};
  terms.energy = pull.energy;
  for_each_product(pull.force, pull.separation,
                   [&](int component, T term) LOCKSTEP_LAMBDA { terms.virial[component] = term; });
}

/// Evaluates in T. Returns false if float64 could do better, since that left the range of T.
template <class T, class Real, class Potential>
LOCKSTEP_INLINE bool evaluate(const Potential& potential, const Vec3<Real>& separation, WideTerms& terms) {
  const Vec3<T> d{separation[0], separation[1], separation[2]};
  const T distance_squared = math::norm_squared(d);
  const Interaction<T> interaction = potential(distance_squared);
  keep(Pull<T>{d, scaled(interaction.force_over_distance, d), interaction.energy}, terms);
  return sizeof(T) == sizeof(double) ||
         (math::is_finite(interaction.force_over_distance * (distance_squared + 1)) && math::is_finite(terms.energy));
}

/// Whether float64 could do better than T.
template <class T>
LOCKSTEP_INLINE bool overflows(const Pull<T>& pull) {
  const T size = pull.force_bound() * (math::norm_squared(pull.separation) + 1);
  return sizeof(T) < sizeof(double) && !(math::is_finite(size) && math::is_finite(pull.energy));
}

}  // namespace wide

}  // namespace lockstep
