#pragma once

// The loops over a part's bonds.

#include "lockstep/backend/cpu/batches.hpp"
#include "lockstep/backend/cpu/piece_reader.hpp"
#include "lockstep/physics/link_styles.hpp"

namespace lockstep::cpu {
namespace {

/// Reads the pieces of curves for all lanes.
template <class Real>
struct VectorPieces {
  static constexpr int kCubics = kCubicsPerPiece<Real>;

  const Piece<Real>* pieces;

  LOCKSTEP_INLINE Piece<Register<Real>> operator()(BitsOf<Register<Real>> number) const {
    return read_pieces<Register<Real>>(pieces, number);
  }
};

/// Goes through a part's bonds in stretches.
template <class Real, class Style>
class BondEvaluator {
  using V = Register<Real>;

 public:
  static constexpr std::size_t kStretch = Separations<Real>::kStretch;

  LOCKSTEP_INLINE BondEvaluator(const Arrays<Real>& arrays, const FieldTable<Real>& table, const BondList& bonds)
      : space_(arrays.tables.space),
        table_(table),
        read_{arrays.tables.bond_parts.pieces},
        position_(arrays.position),
        bonds_(bonds) {}

  /// Calls take(batch) for the stretch that begins with bond `first`.
  template <class Take>
  LOCKSTEP_INLINE void evaluate(std::size_t first, const Take& take) {
    const std::size_t count = bonds_.count - first < kStretch ? bonds_.count - first : kStretch;
    const Separations<Real> separations(space_, position_, bonds_.first + first, bonds_.second + first, count);
    for (std::size_t at = 0; at < count; at += kLanes<V>) {
      Batch<V> batch;
      batch.separation = separations.batch(at);
      batch.distance_squared = math::norm_squared(batch.separation);
      const auto potential = load_potential<Style, V>(columns_of<V>(table_, load_widened<V>(bonds_.type + first + at)));
      if constexpr (WarnsOfStrain<Style>) strained_ |= potential.is_strained(batch.distance_squared);
      batch.interaction = evaluate_link(potential, read_, batch.distance_squared);
      if (at + kLanes < V >> count) {
        const auto is_real = lane_numbers<V>() < static_cast<Real>(count - at);
        batch.interaction = {is_real ? batch.interaction.force_over_distance : V{},
                             is_real ? batch.interaction.energy : V{}};
      }
      take(batch);
    }
  }

  LOCKSTEP_INLINE bool is_strained() const { return math::any(strained_); }

 private:
  const Space<Real> space_;
  const FieldTable<Real> table_;
  const VectorPieces<Real> read_;
  const Vec3<double*> position_;
  const BondList bonds_;
  SignedOf<V> strained_{};
};

template <class Real, class Style>
__attribute__((noinline)) bool add_bond_forces(const Arrays<Real>& arrays, const FieldTable<Real>& table,
                                               const BondList bonds, Quad<Real>* const sums) {
  using V = Register<Real>;
  using Evaluator = BondEvaluator<Real, Style>;
  Evaluator evaluator(arrays, table, bonds);
  Staged<V> staged[Evaluator::kStretch / kLanes<V>];

  for (std::size_t first = 0; first < bonds.count;) {
    Staged<V>* end = staged;
    evaluator.evaluate(first, [&](const Batch<V>& batch) LOCKSTEP_LAMBDA {
      for (int axis = 0; axis < 3; ++axis) end->separation[axis] = batch.separation[axis];
      (end++)->keep_force(batch);
    });
    for (const Staged<V>* batch = staged; batch != end; ++batch, first += kLanes<V>) {
      BitsOf<V> terms[4];
      batch->force_terms(terms);
      scatter_between(sums, bonds.first + first, bonds.second + first, terms);
    }
  }
  return evaluator.is_strained();
}

}  // namespace
}  // namespace lockstep::cpu
