#pragma once

// What a back end notes of every atom before it evaluates any pair: see PairLayers. Pairs cannot read the velocities
// themselves, since those change while other atoms still need their forces.

#include "lockstep/backend/pairs/layers.hpp"
#include "lockstep/backend/pairs/pair_run.hpp"

namespace lockstep {

template <class Real>
LOCKSTEP_INLINE void note_motion(const PairLayers<Real>& layers, std::uint32_t slot, const Vec3<double>& felt,
                                 std::uint32_t id) {
  layers.motions[slot] = {{static_cast<Real>(felt[0]), static_cast<Real>(felt[1]), static_cast<Real>(felt[2])}, id};
}

template <class Real>
LOCKSTEP_INLINE void note_density(const PairLayers<Real>& layers, std::uint32_t slot, int type, std::uint64_t density) {
  const Embedding::Result result = layers.embeddings[type](layers.embedding_pieces, density);
  layers.embedding_slopes[slot] = static_cast<Real>(result.slope);
  layers.embedding_energies[slot] = static_cast<Real>(result.energy);
}

/// Once for all atoms.
template <class Real>
LOCKSTEP_INLINE void note_baths(const PairLayers<Real>& layers, const PairRun& run, Clock clock) {
  constexpr std::uint32_t kStream = 0x64706400;
  const Triangular& flow = run.flow.matrix;
  const double gradient[6] = {flow.diagonal[0], flow.diagonal[1], flow.diagonal[2],
                              flow.upper[kXy],  flow.upper[kXz],  flow.upper[kYz]};
  for (int number = 0; number < layers.bath_count; ++number) {
    const BathSettings settings = layers.bath_settings[number];
    std::uint32_t words[4] = {static_cast<std::uint32_t>(number), 1, static_cast<std::uint32_t>(clock.noise_step),
                              static_cast<std::uint32_t>(clock.noise_step >> 32)};
    philox(words, PhiloxKey{settings.seed, kStream});
    const double change = settings.last_energy - settings.first_energy;
    const double energy = Ramp{settings.first_energy, change, run.first_step, run.steps}.at(clock.step);
    // Numbers that are uniform over a width of 1 have the variance 1 / 12.
    const double width = energy > 0 ? math::sqrt(24 * energy * run.inverse_timestep) : 0;
    Bath<Real> bath{words[0], {words[1], words[2]}, 0, static_cast<Real>(width * 0x1p-24), {}};
    LOCKSTEP_UNROLL
    for (int component = 0; component < 6; ++component) {
      bath.gradient[component] = static_cast<Real>(gradient[component] * settings.length_unit);
      bath.flows |= gradient[component] != 0 ? 1 : 0;
    }
    layers.baths[number] = bath;
  }
}

}  // namespace lockstep
