#pragma once

// One layer of one pair, without vectors.

#include "lockstep/backend/force_tables.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_INLINE PairTraits<Real> dpd_traits(const Bath<Real>& bath, const Motion<Real>& here, const Motion<Real>& there,
                                            const Vec3<Real>& separation) {
  const auto draw = [&](BitsOf<Real> low, BitsOf<Real> high) LOCKSTEP_LAMBDA {
    return bath.word(static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high));
  };
  return {0, 0, bath.parting(separation, here.velocity, there.velocity),
          bath.template noise<Real>(here.id, there.id, draw)};
}

template <class Real>
LOCKSTEP_INLINE PairTraits<Real> traits_between(const PairLayers<Real>& layers, const PairLayer& layer,
                                                std::uint32_t slot, std::uint32_t other, const Vec3<Real>& separation) {
  if (layer.form == PairForm::dpd)
    return dpd_traits(layers.baths[layer.detail], layers.motions[slot], layers.motions[other], separation);
  if (layer.form != PairForm::coulomb && layer.form != PairForm::eam) return {};
  return {layers.numbers_for(layer.form)[slot], layers.numbers_for(layer.form)[other], 0, 0};
}

template <class T, class Real>
struct OnePiece {
  const Piece<Real>* pieces;

  LOCKSTEP_INLINE Piece<T> operator()(BitsOf<T> number) const { return read_piece<T>(pieces, number); }
};

/// T may be wider than Real.
template <class T, class Real>
LOCKSTEP_INLINE PairContext<T, Real, OnePiece<T, Real>> one_context(const Piece<Real>* pieces, int detail,
                                                                    const PairTraits<Real>& traits) {
  return {{traits.here, traits.there, traits.parting, traits.noise}, detail, {pieces}};
}

/// For a layer of one of `Styles`, within its cutoff.
template <class Styles, class T, class Real>
LOCKSTEP_INLINE Interaction<T> evaluate_among(const ForceTables<Real>& tables, const PairLayer& layer, int column,
                                              T distance_squared, const PairTraits<Real>& traits) {
  Interaction<T> interaction{};
  const auto context = one_context<T>(tables.layers.pieces, layer.detail, traits);
  Styles::visit(layer.style, [&](auto tag) LOCKSTEP_LAMBDA {
    interaction = load_layer<typename decltype(tag)::Type, T>(tables.pairs, layer, column)(distance_squared, context);
  });
  return interaction;
}

// The same for any style. Copies of this would be much of the compile time.
#ifdef __CUDACC__
inline namespace on_card {
template <class T, class Real>
__host__ __device__ __noinline__ Interaction<T> evaluate_layer(const ForceTables<Real>& tables, PairLayer layer,
                                                               int column, T distance_squared,
                                                               PairTraits<Real> traits) {
  return evaluate_among<PairStyles>(tables, layer, column, distance_squared, traits);
}
}  // namespace on_card
#else
template <class T, class Real>
Interaction<T> evaluate_layer(const ForceTables<Real>& tables, PairLayer layer, int column, T distance_squared,
                              PairTraits<Real> traits);
#endif

/// With `IsLean`, the layer must be of a lean style.
template <bool IsLean, class T, class Real>
LOCKSTEP_INLINE Interaction<T> interaction_of(const ForceTables<Real>& tables, const PairLayer& layer, int column,
                                              T distance_squared, const PairTraits<Real>& traits) {
  if constexpr (IsLean) {
    return evaluate_among<LeanPairStyles>(tables, layer, column, distance_squared, traits);
  } else {
    return evaluate_layer(tables, layer, column, distance_squared, traits);
  }
}

/// What the first atom of a pair gets from the other, in quanta.
template <class Real>
LOCKSTEP_INLINE std::uint64_t density_from(const Truncated<Eam>::Potential<Real>& metal, const Piece<Real>* pieces,
                                           Real distance_squared) {
  if (!(distance_squared < metal.cutoff_squared)) return 0;
  return density_quanta(metal.inner.density(distance_squared, metal.inner.first_here, OnePiece<Real, Real>{pieces}));
}

}  // namespace lockstep
