#pragma once

// Thermostats that scale velocities: one operation measures, a rule turns that into a factor, and one scales.
// Temperatures are energies here.

#include "lockstep/numerics/kernel_functions.hpp"
#include "lockstep/physics/operation/atom_state.hpp"

namespace lockstep::operation {

/// Twice the kinetic energy along some axes.
struct SumKinetic {
  static constexpr int kSums = 1;

  Vec3<bool> axes;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, Context /*context*/, D* terms) const {
    const Vec3<D>& v = atom.velocity;
    terms[0] =
        atom.mass * math::norm_squared(Vec3<D>{axes[0] ? v[0] : D{}, axes[1] ? v[1] : D{}, axes[2] ? v[2] : D{}});
  }
};

struct ScaleVelocity {
  Vec3<bool> axes;
  Cell factor;

  template <class D, class Mask>
  LOCKSTEP_INLINE void apply(AtomState<D>& atom, Mask in_group, Context context) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis])
        atom.velocity[axis] = in_group ? atom.velocity[axis] * context.cells[factor] : atom.velocity[axis];
    }
  }
};

/// The cells that every rule reads and writes.
struct Heat {
  Cell twice_kinetic;
  Cell degrees_of_freedom;
  Cell target;
  Cell factor;
};

/// Moves the temperature by a fraction of the way to its target, if it is more than `window` away.
struct RescaleRule {
  Heat heat;
  double window;
  double fraction;
  Cell energy_removed;
  Cell step_at_rest;  ///< the first at which it found the atoms at rest, which no factor can heat; else 0

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    cells[heat.factor] = 1;
    const double degrees_of_freedom = cells[heat.degrees_of_freedom];
    if (degrees_of_freedom < 1) return;
    const double temperature = cells[heat.twice_kinetic] / degrees_of_freedom;
    const double wanted = cells[heat.target];
    if (!(math::abs(temperature - wanted) > window)) return;
    if (temperature == 0) {
      if (cells[step_at_rest] == 0) cells[step_at_rest] = static_cast<double>(context.clock.step);
      return;
    }
    const double next = fraction * wanted + (1 - fraction) * temperature;
    cells[heat.factor] = math::sqrt(math::abs(next) / temperature);
    cells[energy_removed] += 0.5 * degrees_of_freedom * (temperature - next);
  }
};

/// Half a step of a Nose-Hoover chain (Martyna, Tuckerman, Tobias and Klein, 1996).
struct ChainRule {
  Heat heat;
  int length;
  int loops;         ///< into which the half-step is cut; 0 only finds the accelerations
  Cell chain;        ///< positions, then velocities, then accelerations
  double stiffness;  ///< one over the square of the damping time
  double quarter;    ///< of the time step of a loop
  double drag;       ///< a factor on the velocities

  /// exp(x). A GPU waits for one thread here, and x is nearly always small enough for a short series.
  static LOCKSTEP_INLINE double grown(double x) {
    if (!(math::abs(x) < 0x1p-6)) return math::kernel_exp(x);
    const double x2 = x * x;
    const double high = math::fma(x2, math::fma(x, 1.0 / 5040, 1.0 / 720), math::fma(x, 1.0 / 120, 1.0 / 24));
    return 1 + math::fma(x2, math::fma(x2, high, math::fma(x, 1.0 / 6, 0.5)), x);
  }

  ChainRule without_loops() const { return {heat, length, 0, chain, stiffness, quarter, drag}; }

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    const double degrees = cells[heat.degrees_of_freedom];
    const double target = cells[heat.target];
    const double per_energy = degrees > 0 ? stiffness / (degrees * target) : 0;
    double twice_kinetic = cells[heat.twice_kinetic];
    cells[heat.factor] = turn(cells, loops, twice_kinetic, [&](int link, double before) LOCKSTEP_LAMBDA {
      return link == 0 ? (twice_kinetic - degrees * target) * per_energy
                       : (link == 1 ? degrees : 1) * before * before - stiffness;
    });
    cells[heat.twice_kinetic] = twice_kinetic;
  }

  /// Returns the factor for the velocities that the chain holds. `acceleration_of(link, before)` gets the velocity of
  /// the link before.
  template <class Acceleration>
  LOCKSTEP_INLINE double turn(double* cells, int loop_count, double& twice_kinetic,
                              Acceleration acceleration_of) const {
    double* const position = cells + chain;
    double* const velocity = position + length;
    double* const acceleration = velocity + length;
    const auto accelerate = [&](int link) LOCKSTEP_LAMBDA {
      acceleration[link] = acceleration_of(link, link == 0 ? 0 : velocity[link - 1]);
    };
    const auto kick = [&](int link, double damping, double factor) LOCKSTEP_LAMBDA {
      velocity[link] = (velocity[link] * damping + acceleration[link] * quarter) * factor * damping;
    };
    for (int link = 0; link < (loop_count == 0 ? length : 1); ++link) accelerate(link);
    double factor = 1;
    for (int loop = 0; loop < loop_count; ++loop) {
      for (int link = length - 1; link >= 0; --link) {
        const double damping = link + 1 < length ? grown(-0.5 * quarter * velocity[link + 1]) : 1;
        kick(link, damping, drag);
        acceleration[link] = damping;  // which is the same on the way back
      }
      const double scale = grown(-2 * quarter * velocity[0]);
      factor *= scale;
      twice_kinetic *= scale * scale;
      for (int link = 0; link < length; ++link) {
        position[link] += 2 * quarter * velocity[link];
        const double damping = acceleration[link];
        accelerate(link);
        kick(link, damping, 1);
      }
    }
    return factor;
  }
};

}  // namespace lockstep::operation
