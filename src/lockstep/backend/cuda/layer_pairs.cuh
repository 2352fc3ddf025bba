#pragma once

// A thread's share of its atom's pairs under a style that is not lean, one layer at a time.

#include "lockstep/backend/cuda/box_phase.cuh"
#include "lockstep/backend/cuda/interactions.cuh"

namespace lockstep::gpu {
namespace {

/// Calls visit(column, separation, other slot, is_real) for each neighbour and for padding. An unrolled loop gives no
/// slot.
template <int AtOnce, class Layout, bool IsUnrolled = false, class Real, class Visit>
__device__ __forceinline__ void for_each_neighbour(const Launch<Real>& launch, const Seat& seat,
                                                   const RowStart<Real>& start, Visit visit) {
  const PairSpace<Real> space(present(launch).tables.space);
  const int first_column = static_cast<int>(start.point.type) * launch.tables.atom_types;
  const auto measure = [&](const Point<Real>& there, std::uint32_t other, bool is_real) {
    const Vec3<BitsOf<Real>>& here = start.point.coordinate;
    const Vec3<Real> separation = space.pair_separation(Vec3<BitsOf<Real>>{
        here[0] - there.coordinate[0], here[1] - there.coordinate[1], here[2] - there.coordinate[2]});
    visit(first_column + static_cast<int>(there.type), separation, other, is_real);
  };
  const Point<Real>* const points = Current<Real>(launch).points();
  const uint4* const row = start.row(launch.lists, seat);
  if constexpr (IsUnrolled) {
    read_row<AtOnce>(Layout{}, points, seat, row, start.first_entry, start.shape.length,
                     [&](const Point<Real>& there, bool is_real) { measure(there, 0, is_real); });
  } else {
    read_row_rolled<AtOnce, Layout>(points, seat, row, start.first_entry, start.shape.length, measure);
  }
}

/// Their arithmetic hides the loads by itself, so a second copy would only cost compile time.
template <class Style>
constexpr bool kIsLongStyle = kFieldCount<Style> > 6 || std::is_same_v<Style, Colloid> || std::is_same_v<Style, Mie> ||
                              std::is_same_v<Style, Buckingham>;

/// Short styles that need nothing of the other atom but its point.
template <class Style, class Real>
constexpr bool kIsUnrolled = sizeof(Real) == sizeof(float) && !kIsLongStyle<Style> &&
                             (kFormOf<Style> == PairForm::simple || kFormOf<Style> == PairForm::formula);

template <class Style, class Real>
constexpr int kNeighboursAtOnce = kIsUnrolled<Style, Real>                                ? 4
                                  : sizeof(Real) == sizeof(double) || kIsLongStyle<Style> ? 1
                                                                                          : 2;

/// Calls take(term) for each neighbour, with no energy, and no force beyond the layer's cutoff.
template <class Layout, class Style, class Real, class Take>
__device__ __forceinline__ void for_each_term_of(const Launch<Real>& launch, const PairLayer& layer, const Seat& seat,
                                                 const RowStart<Real>& start, Take take) {
  constexpr PairForm kForm = kFormOf<Style>;
  const FieldTable<Real> table = launch.tables.pairs;
  const PairLayers<Real>& layers = launch.tables.layers;
  const Piece<Real>* const pieces = layers.pieces;
  const Real* const numbers = layers.numbers_for(kForm);
  const Motion<Real>* const motions = layers.motions;
  Real own_number = 0;
  Motion<Real> own_motion{};
  Bath<Real> bath{};
  if (kForm == PairForm::coulomb || kForm == PairForm::eam) own_number = numbers[seat.slot];
  if (kForm == PairForm::dpd) {
    own_motion = load_whole(motions + seat.slot);
    bath = layers.baths[layer.detail];
  }
  const auto interact = [&](const auto& potential, const Vec3<Real>& separation, std::uint32_t other, bool is_real) {
    PairTraits<Real> traits{};
    if (kForm == PairForm::coulomb || kForm == PairForm::eam) traits = {own_number, numbers[other], 0, 0};
    if (kForm == PairForm::dpd) traits = dpd_traits(bath, own_motion, load_whole(motions + other), separation);
    const Real distance_squared = math::norm_squared(separation);
    const bool interacts = distance_squared < potential.cutoff_squared && is_real;
    const Interaction<Real> interaction = potential(interacts ? distance_squared : potential.cutoff_squared,
                                                    one_context<Real>(pieces, layer.detail, traits));
    take(Term<Real>{separation,
                    distance_squared,
                    distance_bound(distance_squared),
                    {interacts ? interaction.force_over_distance : 0, 0}});
  };
  const auto walk = [&](auto potential_of) {
    for_each_neighbour<kNeighboursAtOnce<Style, Real>, Layout, kIsUnrolled<Style, Real>>(
        launch, seat, start, [&](int column, const Vec3<Real>& separation, std::uint32_t other, bool is_real) {
          interact(potential_of(column), separation, other, is_real);
        });
  };
  auto potential = load_layer<Style, Real>(table, layer, 0);
  if constexpr (kIsUnrolled<Style, Real>) {
    // Even the loads that are skipped would be a sixth of such a loop.
    if (layer.is_uniform) return walk([&](int /*column*/) { return potential; });
    walk([&](int column) { return load_layer<Style, Real>(table, layer, column); });
  } else {
    walk([&](int column) {
      if (!layer.is_uniform) potential = load_layer<Style, Real>(table, layer, column);
      return potential;
    });
  }
}

template <class Real>
struct LayerTally {
  FastTally<Real> tally;  ///< with the energy of all other layers
  EnergySum<Real> coulomb_energy;
};

/// Out of line, so that it costs the lean styles no registers.
template <class Layout, class Real>
__device__ __noinline__ LayerTally<Real> tally_layers(Seat seat) {
  const Launch<Real>& launch = own_launch();
  const ForceTables<Real>& tables = launch.tables;
  const RowStart<Real> start(launch, seat);
  const int count = tables.layers.count;
  LayerTally<Real> result;
  // The Coulomb layers have the first round, and the others the second.
#pragma unroll 1
  for (int turn = 0; turn < 2 * count; ++turn) {
    if (turn == count) result.coulomb_energy = result.tally.take_energy();
    const PairLayer layer = tables.layers.layer[turn < count ? turn : turn - count];
    if (layer.is_coulomb() != (turn < count)) continue;
    const auto add = [&](int column, const Vec3<Real>& separation, std::uint32_t other, bool is_real) {
      const Real distance_squared = math::norm_squared(separation);
      if (!is_real || !(distance_squared < tables.pairs.row(layer.first_row)[column])) return;
      const PairTraits<Real> traits = traits_between(tables.layers, layer, seat.slot, other, separation);
      result.tally.add(separation, distance_squared, evaluate_layer(tables, layer, column, distance_squared, traits));
    };
    for_each_neighbour<1, Layout>(launch, seat, start, add);
    for_each_weighted_pair<false>(launch, layer, seat, [&](const Pull<Real>& pull) { result.tally.add(pull); });
  }
  if (tables.layers.embeddings != nullptr && seat.share == 0 && seat.slot < launch.count) {
    // Twice, as each pair is counted.
    for (int time = 0; time < 2; ++time)
      result.tally.add(Pull<Real>{{}, {}, tables.layers.embedding_energies[seat.slot]});
  }
  return result;
}

}  // namespace
}  // namespace lockstep::gpu
