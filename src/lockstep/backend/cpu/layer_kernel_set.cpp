// Compiled once for each instruction set, with LOCKSTEP_LAYER_KERNELS naming the result.

#include "lockstep/backend/cpu/layer_kernels.hpp"
#include "lockstep/backend/cpu/share_kernel.hpp"
#include "lockstep/backend/cpu/trait_kernel.hpp"
#include "lockstep/backend/cpu/weighted_kernel.hpp"

namespace lockstep::cpu {
namespace {

template <class Real>
void add_layer_forces(const Arrays<Real>& arrays, const Part<Real>& part) {
  if (!is_lean_style(arrays.tables.pairs.style)) add_listed_layers(arrays, part);
  for_each_weighted_pair(arrays, part.weighted_pairs,
                         [scatter = scattering_to(part.sums)](const auto& pull, const std::uint32_t* first,
                                                              const std::uint32_t* second, const PairLayer& /*layer*/)
                             LOCKSTEP_LAMBDA { scatter(pull, first, second); });
}

template <class Real>
bool tally_layers(const Arrays<Real>& arrays, const Part<Real>& part, reduce::Accumulator* sums) {
  using V = Register<Real>;
  const bool is_lean = is_lean_style(arrays.tables.pairs.style);
  if (is_lean && part.weighted_pairs.count == 0) return true;
  BatchTally<V> tallies[2] = {{sums, kPairEnergy}, {sums, kCoulombEnergy}};
  const auto tally_of = [&](const PairLayer& layer) LOCKSTEP_LAMBDA { return tallies + (layer.is_coulomb() ? 1 : 0); };
  if (!is_lean) {
    for_each_pair_batch(
        arrays, part,
        [&](const Streams<Real>& /*streams*/, std::size_t /*group*/, const Batch<V>& batch, const PairLayer& layer)
            LOCKSTEP_LAMBDA { tally_of(layer)->add(batch.separation, batch.distance_squared, batch.interaction); });
  }
  for_each_weighted_pair(arrays, part.weighted_pairs,
                         [&](const Pull<V>& pull, const std::uint32_t* /*first*/, const std::uint32_t* /*second*/,
                             const PairLayer& layer) LOCKSTEP_LAMBDA { tally_of(layer)->add(pull); });
  // The idle slots have no energy.
  const Real* const embedding = arrays.tables.layers.embedding_energies;
  for (std::uint32_t slot = part.first; slot < part.end && embedding != nullptr; slot += kLanes<V>)
    tallies[0].add(Pull<V>{{}, {}, load<V>(embedding + slot)});
  return tallies[0].flush() && tallies[1].flush();
}

template <class Real>
constexpr LayerKernels<Real> kLayerKernels{
    add_layer_forces<Real>, tally_layers<Real>, {note_motions<Real>, add_densities<Real>, note_densities<Real>}};

}  // namespace

const LayerKernelSet LOCKSTEP_LAYER_KERNELS{kLayerKernels<float>, kLayerKernels<double>, share_pairs};

}  // namespace lockstep::cpu
