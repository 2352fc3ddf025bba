#pragma once

// A pair's interaction is the sum of *layers*, each of one style with its own rows of the pair table. A hybrid has a
// layer for each sub-style. Each layer's force and energy are rounded to quanta by themselves, so their order is free.

#include <cstdint>

#include "lockstep/backend/field_table.hpp"
#include "lockstep/backend/totals.hpp"
#include "lockstep/numerics/philox.hpp"
#include "lockstep/physics/styles.hpp"

namespace lockstep {

/// The style of a pair table that has more than one. Its first row then holds the longest of their cutoffs.
inline constexpr int kSeveralLayers = -1;

struct alignas(16) PairLayer {
  int style;  ///< in PairStyles
  int first_row;
  int detail;  ///< what the style says; for dpd, the number of its bath
  PairForm form;
  bool is_uniform;  ///< all its columns are and stay the same

  LOCKSTEP_INLINE bool is_coulomb() const { return form == PairForm::coulomb; }
};

/// An atom's velocity as dpd feels it.
template <class Real>
struct alignas(4 * sizeof(Real)) Motion {
  Vec3<Real> velocity;
  BitsOf<Real> id;
};

struct BathSettings {
  double first_energy;  ///< kT over the force quantum
  double last_energy;
  double length_unit;
  std::uint32_t seed;
};

/// A dpd layer's noise and flow at one step.
template <class Real>
struct alignas(16) Bath {
  std::uint32_t key;
  std::uint32_t masks[2];
  std::uint32_t flows;  ///< whether any of `gradient` is not 0
  Real amplitude;
  Real gradient[6];  ///< of the flow, for a length unit, in the order of a tensor

  /// Uniform, and exactly symmetric about zero. `draw(low, high)` must give word() for each lane.
  template <class T, class Draw>
  LOCKSTEP_INLINE T noise(BitsOf<T> id, BitsOf<T> other_id, const Draw& draw) const {
    const BitsOf<T> bits = draw(id < other_id ? id : other_id, id < other_id ? other_id : id);
    const T whole = math::to_real(math::bit_cast<SignedOf<T>>((bits >> 8) & 0xffffffU));
    return (whole - math::splat<T>(0x1p23 - 0.5)) * math::splat<T>(amplitude);
  }

  template <class Word>
  LOCKSTEP_INLINE Word word(Word low_id, Word high_id) const {
    Word counter[2] = {low_id ^ masks[0], high_id ^ masks[1]};
    philox(counter, key);
    return counter[0];
  }

  /// Swapping the atoms changes no bit.
  template <class T>
  LOCKSTEP_INLINE T parting(const Vec3<T>& separation, const Vec3<T>& velocity, const Vec3<T>& other) const {
    T sum = math::fma(separation[2], velocity[2] - other[2],
                      math::fma(separation[1], velocity[1] - other[1], separation[0] * (velocity[0] - other[0])));
    if (flows != 0) {
      for_each_product(separation, separation, [&](int component, T product) LOCKSTEP_LAMBDA {
        sum = math::fma(product, math::splat<T>(gradient[component]), sum);
      });
    }
    return sum;
  }
};

/// The part of ForceTables that the layers read beside the pair table. What no layer needs is null.
template <class Real>
struct PairLayers {
  int count;
  int bath_count;
  const PairLayer* layer;
  const Piece<Real>* pieces;
  const Real* charge_of_index;
  const BathSettings* bath_settings;
  PairLayer metal;              ///< the eam layer
  const Embedding* embeddings;  ///< by atom type
  const Piece<double>* embedding_pieces;

  // The atoms' *traits*, by slot. A back end writes them before it evaluates forces: see traits.hpp.
  Real* charges;
  Motion<Real>* motions;
  Real* embedding_slopes;
  Real* embedding_energies;
  Bath<Real>* baths;

  LOCKSTEP_INLINE bool has_traits() const { return charges != nullptr || motions != nullptr || embeddings != nullptr; }

  /// The trait that is one number, for a layer of the form coulomb or eam.
  LOCKSTEP_INLINE const Real* numbers_for(PairForm form) const {
    return form == PairForm::coulomb ? charges : embedding_slopes;
  }
};

/// Friction that is weighted by w is in balance with noise that is weighted by its root.
template <class T>
LOCKSTEP_INLINE T noise_before_weight(T noise, T weight) {
  return noise * math::reciprocal(math::sqrt(weight));
}

/// One column of a layer, in every lane of T.
template <class Style, class T, class Real>
LOCKSTEP_INLINE auto load_layer(const FieldTable<Real>& table, const PairLayer& layer, int column) {
  const Real* const fields = table.row(layer.first_row) + column;
  return load_truncated<Style, T>([&](int field)
                                      LOCKSTEP_LAMBDA { return math::splat<T>(fields[field * table.stride]); });
}

}  // namespace lockstep
