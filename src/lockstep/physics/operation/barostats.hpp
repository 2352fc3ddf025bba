#pragma once

// Barostats. Pressures are energy densities here, and tensors are in the order xx, yy, zz, xy, xz, yz.

#include "lockstep/physics/operation/box.hpp"
#include "lockstep/physics/operation/thermostats.hpp"

namespace lockstep::operation {

struct Tensor {
  double part[6];

  LOCKSTEP_INLINE double& operator[](int at) { return part[at]; }
  LOCKSTEP_INLINE double operator[](int at) const { return part[at]; }
  LOCKSTEP_INLINE double trace() const { return part[0] + part[1] + part[2]; }
};

/// Twice the kinetic energy along each axis.
struct SumKineticByAxis {
  static constexpr bool kOfMovingBox = true;
  static constexpr int kSums = 3;

  template <class D>
  LOCKSTEP_INLINE void terms(const AtomState<D>& atom, Context /*context*/, D* terms) const {
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) terms[axis] = atom.mass * atom.velocity[axis] * atom.velocity[axis];
  }
};

/// What the host tells a barostat about the force field.
struct VirialScales {
  double energy_unit;
  double tail;  ///< the tail correction to the pressure, times the square of the volume
};

/// What a barostat wants, and how it changes the box.
struct PressureGoal {
  Tensor start;
  Tensor change;  ///< over the run
  Ramp progress;  ///< from 0 to 1
  bool is_set[6];
  Vec3<bool> is_coupled;
  Vec3<bool> is_loaded;    ///< an axis without a target counts in the strain energy as if its target were 0
  Vec3<bool> scales_tilt;  ///< by Tilt: with the length along which it grows
  bool is_hydrostatic;
  int dimension;
  double per_set_axis;
  double per_coupled_axis;

  LOCKSTEP_INLINE double volume(const Triangular& edges) const {
    return edges.diagonal[0] * edges.diagonal[1] * (dimension == 3 ? edges.diagonal[2] : 1);
  }

  LOCKSTEP_INLINE Tensor at(std::int64_t step) const {
    const double part = progress.at(step);
    Tensor target;
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) target[at] = start[at] + part * change[at];
    return target;
  }

  LOCKSTEP_INLINE double hydrostatic(const Tensor& target) const { return target.trace() * per_set_axis; }

  /// The pressure times the volume, with the mean on the axes that are coupled.
  LOCKSTEP_INLINE Tensor reading(const Tensor& kinetic, double heating, const Tensor& virial,
                                 const VirialScales& scales, double volume) const {
    const double tail = scales.tail == 0 ? 0 : scales.tail / volume;
    Tensor sum;
    double coupled = 0;
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) {
      sum[at] = heating * kinetic[at] + scales.energy_unit * virial[at] + (at < 3 ? tail : 0);
      if (at < 3 && is_coupled[at]) coupled += sum[at];
    }
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) sum[axis] = is_coupled[axis] ? coupled * per_coupled_axis : sum[axis];
    return sum;
  }

  /// What the target's departure from its mean does to a box that has been strained from `reference`, times the volume
  /// (Parrinello and Rahman, 1981). Half its trace is the strain energy.
  LOCKSTEP_INLINE Tensor load(const Tensor& target, const Triangular& edges, const Triangular& reference) const {
    if (is_hydrostatic) return {};
    const Triangular strain = edges.over(reference);
    const auto excess = [&](int axis)
                            LOCKSTEP_LAMBDA { return is_loaded[axis] ? target[axis] - hydrostatic(target) : 0; };
    const Vec3<double> first = strain.times(Vec3<double>{excess(0), target[3], target[4]});
    const Vec3<double> second = strain.times(Vec3<double>{target[3], excess(1), target[5]});
    const Vec3<double> third = strain.times(Vec3<double>{target[4], target[5], excess(2)});
    const auto row = [&](int axis) LOCKSTEP_LAMBDA {
      return strain.times(Vec3<double>{first[axis], second[axis], third[axis]});
    };
    const double size = volume(reference);
    return {size * row(0)[0], size * row(1)[1], size * row(2)[2], size * row(0)[1], size * row(0)[2], size * row(1)[2]};
  }
};

/// Scales the box towards the target at each step (Berendsen and others, 1984).
struct WeakCoupling {
  static constexpr bool kOfMovingBox = true;

  Cell goal;
  Cell kinetic;
  Cell virial;
  Cell scales;
  Cell box;
  Cell map;
  Vec3<double> compliance;  ///< the time step over the damping time and the modulus

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    const auto& wanted = in_cells<PressureGoal>(cells, goal);
    BoxShape& shape = in_cells<MovingBox>(cells, box).shape;
    const BoxShape before = shape;
    const double volume = wanted.volume(Triangular::edges(shape));
    const Tensor target = wanted.at(context.clock.step);
    const Tensor found = wanted.reading(in_cells<Tensor>(cells, kinetic), 1, in_cells<Tensor>(cells, virial),
                                        in_cells<VirialScales>(cells, scales), volume);
    for (int axis = 0; axis < 3; ++axis) {
      if (!wanted.is_set[axis]) continue;
      const double cube = 1 - compliance[axis] * (target[axis] - found[axis] / volume);
      const double growth = cube > 0 ? math::kernel_exp(math::kernel_log(cube) / 3) : NAN;
      shape.stretch(axis, 0.5 * (shape.lo[axis] + shape.hi[axis]), growth);
      if (axis > 0 && wanted.scales_tilt[axis == 1 ? kXy : kXz]) shape.tilt[axis == 1 ? kXy : kXz] *= growth;
      if (axis == 2 && wanted.scales_tilt[kYz]) shape.tilt[kYz] *= growth;
    }
    in_cells<AffineMap>(cells, map) = AffineMap::between(before, shape);
  }
};

/// What a piston remembers. Its chain follows it in the cells.
struct PistonState {
  Tensor rate;  ///< of strain
  Tensor strain;
  Tensor kinetic;
  Tensor virial;
  Triangular drag_on_atoms;  ///< over half a step
  Triangular reference;
  Vec3<double> fixed_point;
  double first_temperature;
  double step;  ///< of the last target
};

/// The barostat of Martyna, Tobias and Klein (1994) in the form of Shinoda, Shiga and Mikami (2004), split as by
/// Tuckerman and others (2006).
struct Piston {
  PressureGoal goal;
  ChainRule chain;  ///< its `heat` is that of the atoms, with the target of the last step
  Cell state;
  Cell box;
  Cell scales;
  Cell maps;          ///< an AffineMap for each half of the move
  Cell mass_heat;     ///< the temperature that the masses stand for
  Tensor stiffness;   ///< one over the square of each damping time
  Tensor slackness;   ///< its inverse
  double mass_count;  ///< one more than the atoms
  double per_degree;  ///< for the terms that make the ensemble exact: one over the atoms and the axes that are set
  double chain_degrees;
  double half_timestep;
  std::int64_t reset_every;  ///< 0 keeps the reference
  bool is_triclinic;
  bool is_isotropic;
  bool
      is_measured_again;  ///< at the start of a step; else the reading is scaled as the thermostat has scaled the atoms

  LOCKSTEP_INLINE double twice_kinetic(const PistonState& own, int at, double heat) const {
    return mass_count * heat * slackness[at] * own.rate[at] * own.rate[at];
  }

  /// With no loops, it only finds the accelerations.
  LOCKSTEP_INLINE void turn_chain(double* cells, int loops, double per_heat) const {
    if (chain.length == 0) return;
    auto& own = in_cells<PistonState>(cells, state);
    double energy = 0;
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) energy += twice_kinetic(own, at, cells[mass_heat]);
    const double per_mass = chain.stiffness * per_heat;
    const double target = cells[chain.heat.target];
    const double factor = chain.turn(cells, loops, energy, [&](int link, double before) LOCKSTEP_LAMBDA {
      return link == 0 ? (energy - chain_degrees * target) * per_mass : before * before - target * per_mass;
    });
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) own.rate[at] *= factor;
  }

  LOCKSTEP_INLINE void kick(double* cells, std::int64_t step, double heating, double per_heat) const {
    auto& own = in_cells<PistonState>(cells, state);
    const Triangular edges = Triangular::edges(in_cells<MovingBox>(cells, box).shape);
    const double volume = goal.volume(edges);
    const Tensor target = goal.at(step);
    const Tensor found = goal.reading(own.kinetic, heating, own.virial, in_cells<VirialScales>(cells, scales), volume);
    const Tensor load = goal.load(target, edges, own.reference);
    double kinetic = 0;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) kinetic += goal.is_set[axis] ? own.kinetic[axis] : 0;
    kinetic = is_isotropic ? cells[chain.heat.twice_kinetic] : heating * kinetic;
    const double on_axes = kinetic * per_degree - goal.hydrostatic(target) * volume;
    const double per_mass = half_timestep / mass_count * per_heat;
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) {
      const double force = found[at] - load[at] + (at < 3 ? on_axes : 0);
      if (goal.is_set[at]) own.rate[at] = (own.rate[at] + force * stiffness[at] * per_mass) * chain.drag;
    }
  }

  /// exp(time (rate + common)), split so that a negative time undoes it.
  static LOCKSTEP_INLINE Triangular exponential(const Tensor& rate, double common, double time) {
    Vec3<double> root;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) root[axis] = ChainRule::grown(0.5 * time * (rate[axis] + common));
    const double xy = time * rate[3];
    const double yz = time * rate[5];
    return {{root[0] * root[0], root[1] * root[1], root[2] * root[2]},
            {root[0] * xy * root[1], root[0] * (time * rate[4] + 0.5 * xy * yz) * root[2], root[1] * yz * root[2]}};
  }

  LOCKSTEP_INLINE AffineMap move_halfway(const Triangular& growth, const Vec3<double>& fixed, BoxShape& shape) const {
    const BoxShape before = shape;
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (goal.is_set[axis]) shape.stretch(axis, fixed[axis], growth.diagonal[axis]);
    }
    if (!is_triclinic) return AffineMap::through(growth, fixed, fixed);
    const Triangular moved = growth.times(Triangular::edges(before));
    LOCKSTEP_UNROLL
    for (int tilt = 0; tilt < 3; ++tilt) {
      if (goal.scales_tilt[tilt]) shape.tilt[tilt] *= growth.diagonal[tilt == kXy ? 1 : 2];
      if (goal.is_set[3 + tilt]) shape.tilt[tilt] = moved.upper[tilt];
    }
    return AffineMap::between(before, shape);
  }

  LOCKSTEP_INLINE void move(double* cells) const {
    auto& own = in_cells<PistonState>(cells, state);
    own.drag_on_atoms = exponential(own.rate, own.rate.trace() * per_degree, -half_timestep);
    const Triangular growth = exponential(own.rate, 0, half_timestep);
    LOCKSTEP_UNROLL
    for (int at = 0; at < 6; ++at) own.strain[at] += 2 * half_timestep * own.rate[at];
    BoxShape& shape = in_cells<MovingBox>(cells, box).shape;
    for (int half = 0; half < 2; ++half)
      (&in_cells<AffineMap>(cells, maps))[half] = move_halfway(growth, own.fixed_point, shape);
  }
};

struct PistonRule {
  static constexpr bool kOfMovingBox = true;

  enum class When : std::uint8_t { set_up, first_half, second_half };

  Cell settings;  ///< a Piston
  When when;

  LOCKSTEP_INLINE void prepare(Context context) const {
    double* const cells = context.cells;
    const auto& piston = in_cells<Piston>(cells, settings);
    auto& own = in_cells<PistonState>(cells, piston.state);
    double& twice_kinetic = cells[piston.chain.heat.twice_kinetic];
    const bool begins = when == When::first_half;
    if (!begins) twice_kinetic = own.kinetic.trace();
    if (when == When::set_up && !(own.first_temperature > 0))
      own.first_temperature = twice_kinetic / cells[piston.chain.heat.degrees_of_freedom];
    const double per_heat = 1 / cells[piston.mass_heat];
    const std::int64_t step = context.clock.step + (begins ? 1 : 0);
    own.step = static_cast<double>(step);
    if (begins && piston.reset_every > 0 && (step - piston.goal.progress.first_step) % piston.reset_every == 0)
      own.reference = Triangular::edges(in_cells<MovingBox>(cells, piston.box).shape);
    const bool is_scaled = begins && !piston.is_measured_again && twice_kinetic > 0;
    const double heating = is_scaled ? twice_kinetic / own.kinetic.trace() : 1;
    // The chain comes before the kick in the first half, and after it in the second.
    for (int turn = 0; turn < 2; ++turn) {
      if ((turn == 0) == begins) {
        piston.turn_chain(cells, when == When::set_up ? 0 : piston.chain.loops, per_heat);
      } else if (when != When::set_up) {
        piston.kick(cells, step, heating, per_heat);
      }
    }
    if (begins) piston.move(cells);
  }
};

}  // namespace lockstep::operation
