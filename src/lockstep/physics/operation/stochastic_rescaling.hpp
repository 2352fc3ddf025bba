#pragma once

#include "lockstep/numerics/philox.hpp"
#include "lockstep/physics/operation/thermostats.hpp"

namespace lockstep::operation {

/// Gives the kinetic energy a step of a diffusion whose steady state is canonical (Bussi, Donadio and Parrinello,
/// 2007).
struct CanonicalRule {
  Heat heat;
  double memory;  ///< exp(-timestep / damping time)
  PhiloxKey key;
  Cell energy_removed;
  Cell step_at_rest;  ///< as in RescaleRule

  struct Draw {
    double gaussian;
    double log_uniform;
  };

  /// The draws of a step are numbered where other noise has the atom's id.
  LOCKSTEP_INLINE Draw draw(std::uint32_t number, Clock clock) const {
    double noise[4];
    uniform_noise<double>(key, number, clock.noise_step, noise);
    const double radius = math::sqrt(-2 * math::kernel_log(noise[0] + 0.5));
    return {radius * math::kernel_cos(6.283185307179586 * noise[1]), math::kernel_log(noise[2] + 0.5)};
  }

  /// A gamma deviate for a shape of 1 or more (Marsaglia and Tsang, 2000). At most one try in twenty fails.
  LOCKSTEP_INLINE double gamma(double shape, Clock clock) const {
    const double centre = shape - 1.0 / 3;
    for (std::uint32_t attempt = 1;; ++attempt) {
      const Draw next = draw(attempt, clock);
      const double root = 1 + next.gaussian / math::sqrt(9 * centre);
      if (root <= 0) continue;
      const double cube = root * root * root;
      if (!(next.log_uniform >= 0.5 * next.gaussian * next.gaussian + centre * (1 - cube + math::kernel_log(cube))))
        return centre * cube;
    }
  }

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    cells[heat.factor] = 1;
    const double twice_kinetic = cells[heat.twice_kinetic];
    const double shape = 0.5 * (cells[heat.degrees_of_freedom] - 1);
    if (!(shape >= 0)) return;
    if (twice_kinetic == 0) {
      if (cells[step_at_rest] == 0 && cells[heat.target] > 0)
        cells[step_at_rest] = static_cast<double>(context.clock.step);
      return;
    }
    // The noise has one component along the velocities. The sum of the squares of the others is twice a gamma deviate.
    const Draw first = draw(0, context.clock);
    double across = 2 * gamma(shape < 1 ? shape + 1 : shape, context.clock);
    if (shape < 1) across *= shape > 0 ? math::kernel_exp(first.log_uniform / shape) : 0;
    const double share = (1 - memory) * math::abs(cells[heat.target]) / twice_kinetic;
    const double along = math::sqrt(memory) + first.gaussian * math::sqrt(share);
    const double growth = along * along + share * across;
    cells[heat.factor] = math::sqrt(growth);
    cells[energy_removed] += 0.5 * twice_kinetic * (1 - growth);
  }
};

}  // namespace lockstep::operation
