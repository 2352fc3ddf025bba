#pragma once

// The fixes that act at each step. All numbers are in the system's units. A fix's *outputs* are its scalar, if it has
// one, and then its vector.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"
#include "lockstep/engine/box_fixes.hpp"
#include "lockstep/physics/wall_potential.hpp"

namespace lockstep {

/// A value on the axes that have one.
template <class T>
using SomeAxes = std::array<std::optional<T>, 3>;

// Integrators

/// Velocity Verlet.
struct Nve {
  static constexpr std::string_view kName = "nve";
};

/// The same, with speeds held to `longest_move` a step. Its output counts how often they were, in this run.
struct LimitedNve {
  static constexpr std::string_view kName = "nve/limit";
  double longest_move = 0;
};

/// Velocity Verlet with a Nose-Hoover chain. Outputs: the chain's energy; then for each link its position, velocity,
/// potential and kinetic energy, one kind after the other.
struct NoseHoover {
  static constexpr std::string_view kName = "nvt";

  /// The term by which a deforming box slows each atom's peculiar velocity, or its whole velocity.
  enum class Flow : std::uint8_t { none, sllod, p_sllod };

  double start_temperature = 1;
  double stop_temperature = 1;
  double damping_time = 1;
  int length = 3;
  int loops = 1;
  double drag = 0;
  Flow flow = Flow::none;
};

/// Velocity Verlet in a box that follows the pressure, with a chain of its own. Outputs: the energy of both parts; the
/// thermostat's positions and velocities, then the strains, their rates, and the positions and velocities of the
/// barostat's chain; then the potential and kinetic energies of those in turn; and the energy of strain, if any.
struct Barostat {
  static constexpr std::string_view kName = "npt";
  PressureControl control;
  std::optional<NoseHoover> thermostat = {};
  std::optional<double> temperature = {};  ///< that sets its masses: the first target or reading, unless given
  int length = 3;
  int loops = 1;
  double drag = 0;
  bool is_exact = true;  ///< with the terms of Martyna, Tobias and Klein
  bool flips = true;
};

/// Overdamped motion.
struct Brownian {
  static constexpr std::string_view kName = "brownian";
  enum class Noise : std::uint8_t { uniform, gaussian, none };

  double temperature = 0;
  std::uint32_t seed = 1;
  double friction = 1;
  Noise noise = Noise::uniform;
};

/// Moves atoms from where they were when it was added. An axis with nothing prescribed is integrated as by Nve.
struct Move {
  static constexpr std::string_view kName = "move";
  struct Rotation {
    Vec3<double> centre;
    Vec3<double> axis;  ///< of unit length
    double period;
  };
  struct Oscillation {
    SomeAxes<double> amplitude;
    double period;
  };

  SomeAxes<double> steady_velocity = {};
  std::optional<Rotation> rotation = {};
  std::optional<Oscillation> oscillation = {};
  SomeAxes<AtomFormula> displacement = {};
  SomeAxes<AtomFormula> velocity = {};
};

// Thermostats. A target goes linearly from its start to its stop over the run, unless `temperature` replaces it.

/// Friction and uniform noise. With `tallies`, its output is the energy that it has taken out so far.
struct Langevin {
  static constexpr std::string_view kName = "langevin";
  double start_temperature = 0;
  double stop_temperature = 0;
  double damping_time = 1;
  std::uint32_t seed = 1;
  std::optional<AtomFormula> temperature = {};
  std::vector<std::pair<int, double>> time_factors = {};  ///< by atom type
  bool zeroes_noise = false;                              ///< over the group
  bool tallies = false;
};

/// Moves the temperature by `fraction` of the way to its target, if it is more than `window` away.
/// Its output is the energy that it has taken out so far.
struct RescaleTemperature {
  static constexpr std::string_view kName = "temp/rescale";
  std::int64_t every = 1;
  double start_temperature = 0;
  double stop_temperature = 0;
  double window = 0;
  double fraction = 1;
  std::optional<int> removed_degrees_of_freedom = {};  ///< without a thermometer: the dimension, unless given
  std::optional<Parameter> temperature = {};
};

/// The same at each step, by the time step over the damping time.
struct Berendsen {
  static constexpr std::string_view kName = "temp/berendsen";
  double start_temperature = 0;
  double stop_temperature = 0;
  double damping_time = 1;
  std::optional<Parameter> temperature = {};
};

/// Scales the velocities at each step by a random factor, so that the kinetic energy is canonical. Its output is the
/// energy that it has taken out so far.
struct StochasticRescale {
  static constexpr std::string_view kName = "temp/csvr";
  double start_temperature = 0;
  double stop_temperature = 0;
  double damping_time = 1;
  std::uint32_t seed = 1;
  std::optional<Parameter> temperature = {};
};

/// A Langevin bath whose positions have the right distribution in a harmonic well at any stable time step.
struct Gjf {
  static constexpr std::string_view kName = "gjf";
  Langevin bath;
  bool gives_half_step = true;  ///< velocities, whose distribution is right too
  bool integrates = false;      ///< else its atoms need Nve
};

// Fluxes

/// Scales the velocities about their centre of mass to add energy. Its output is the last factor.
struct AddHeat {
  static constexpr std::string_view kName = "heat";
  std::int64_t every = 1;
  AtomFormula flux;  ///< each atom is scaled as all would be for its value
  Region region = {};
  bool corrects_positions = false;  ///< which takes a uniform flux
};

/// Swaps velocities between the first layer of the box and the middle one, at each Simulation::swap_velocities.
/// Its output is the momentum that the first has gained, or the energy that it has lost.
struct Swaps {
  static constexpr std::string_view kName = "swaps";
  std::int64_t every = 1;
  int axis = 0;
  int layers = 4;
  int pairs = 1;
  std::optional<int> component = {};        ///< without one, the hottest atoms swap all with the coldest
  std::optional<double> target_speed = {};  ///< the highest, unless given
};

// Constraints on a group as a whole

/// Removes the group's centre-of-mass velocity, or its rotation, after each step that is a multiple of `every`.
struct RemoveMomentum {
  static constexpr std::string_view kName = "momentum";
  std::int64_t every = 1;
  std::array<bool, 3> axes{true, true, true};
  bool angular = false;
  bool keeps_energy = false;
};

/// Shifts atoms so that the group's centre of mass stays put. Outputs: the length of the last shift, and the shift.
struct Recenter {
  static constexpr std::string_view kName = "recenter";
  std::array<bool, 3> axes{};
  SomeAxes<double> place = {};            ///< where it was at the last set-up, unless given
  std::optional<GroupMask> shifted = {};  ///< the group itself, unless given
  SomeAxes<double> fraction = {};         ///< of the block around a box that moves; `place` is then where that is now
};

/// Changes nothing: a two-dimensional system stays in its plane with or without it.
struct Enforce2d {
  static constexpr std::string_view kName = "enforce2d";
};

// Forces

/// Gives each atom the group's mean force plus `extra`. Its outputs are the group's total force before that.
struct AverageForce {
  static constexpr std::string_view kName = "aveforce";
  SomeAxes<Parameter> extra;
  Region region = {};
};

/// Its outputs are the group's total force before the change.
struct SetForce {
  static constexpr std::string_view kName = "setforce";
  SomeAxes<AtomFormula> force;
  Region region = {};
};

/// Outputs: the energy, and the group's total force before the change.
struct AddForce {
  static constexpr std::string_view kName = "addforce";
  std::array<AtomFormula, 3> force;
  Region region = {};
  std::int64_t every = 1;
  std::optional<AtomFormula> energy = {};  ///< that of a constant force, unless given
};

/// Its output is the energy.
struct Gravity {
  static constexpr std::string_view kName = "gravity";
  std::array<Parameter, 3> acceleration;  ///< force over mass
};

struct Viscous {
  static constexpr std::string_view kName = "viscous";
  double friction = 0;
  std::vector<std::pair<int, double>> factors = {};  ///< by atom type
};

/// Ties the group's centre of mass to a point, or that of `other` to the group's plus `place`.
/// Outputs: the energy, the force on the group, and its size, negative when the spring is compressed.
struct Spring {
  static constexpr std::string_view kName = "spring";
  double stiffness = 0;
  SomeAxes<double> place = {};
  double rest_length = 0;
  std::optional<GroupMask> other = {};
};

/// Ties each atom to where it was when the fix was added. Its output is the energy.
struct SelfSpring {
  static constexpr std::string_view kName = "spring/self";
  AtomFormula stiffness;
  std::array<bool, 3> axes{true, true, true};
};

/// Pushes with stiffness times the square of the depth. Outputs: the energy, and the force on the indenter.
struct Indenter {
  static constexpr std::string_view kName = "indent";
  double stiffness = 0;
  SomeAxes<Parameter> centre = {};  ///< three axes for a sphere, two for a cylinder and one for a plane
  std::optional<Parameter> radius = {};
  bool is_hollow = false;  ///< keeps the atoms inside, or below a plane
};

struct WallFace {
  int axis = 0;
  bool is_upper = false;
  Parameter place;
  Parameter epsilon = {};
  Parameter sigma = {};
  double cutoff = 0;
};

/// Outputs: the energy, and the force on each face.
struct Walls {
  static constexpr std::string_view kName = "wall";
  WallKind kind = WallKind::lj93;
  std::vector<WallFace> faces;
};

struct ReflectingWalls {
  static constexpr std::string_view kName = "wall/reflect";
  std::vector<WallFace> faces;
};

/// Keeps atoms in a region. Outputs: the energy, and the force on its surface.
struct RegionWall {
  static constexpr std::string_view kName = "wall/region";
  Region region;
  WallPotential<double> potential;
};

/// Makes coefficients of the force field follow parameters.
struct Adapt {
  static constexpr std::string_view kName = "adapt";
  enum class Target : std::uint8_t { pair, bond };
  struct Change {
    Target target = Target::pair;
    int coefficient = 0;
    std::pair<int, int> first_types;   ///< from, to
    std::pair<int, int> second_types;  ///< of a pair
    Parameter value;
    int part = 0;  ///< the sub-style of a hybrid
  };

  std::int64_t every = 1;  ///< 0 for the set-up alone
  std::vector<Change> changes;
  bool scales = false;  ///< the values are factors
  bool resets = false;  ///< the system's own force field stays as it is
};

using FixStyle =
    std::variant<Nve, LimitedNve, NoseHoover, Brownian, Move, Langevin, RescaleTemperature, Berendsen, RemoveMomentum,
                 Recenter, Enforce2d, AverageForce, SetForce, AddForce, Gravity, Viscous, Spring, SelfSpring, Indenter,
                 Walls, ReflectingWalls, RegionWall, Adapt, StochasticRescale, Gjf, AddHeat, Swaps, Barostat,
                 BerendsenBarostat, BoxRelaxation, Deform>;

struct Fix {
  std::string id;
  GroupMask group = kGroupAll;
  FixStyle style;
  std::optional<Thermometer> thermometer = {};  ///< of a thermostat; all motion of the group, unless given
  bool counts_energy = false;                   ///< in the potential energy
  bool counts_virial = false;
  std::string signature = {};  ///< equal for equal settings

  std::string_view style_name() const {
    return std::visit([](const auto& own) { return own.kName; }, style);
  }

  template <class... Styles>
  bool is_one_of() const {
    return (std::holds_alternative<Styles>(style) || ...);
  }

  bool integrates() const {
    if (const auto* const gjf = std::get_if<Gjf>(&style)) return gjf->integrates;
    return is_one_of<Nve, LimitedNve, NoseHoover, Barostat, Brownian, Move>();
  }
  bool moves_box(bool in_minimization) const {
    return in_minimization ? is_one_of<BoxRelaxation>() : is_one_of<Barostat, BerendsenBarostat, Deform>();
  }
  bool has_energy() const { return is_one_of<AddForce, Gravity, Spring, SelfSpring, Indenter, Walls, RegionWall>(); }
  bool acts_in_minimization() const {
    return (has_energy() && !is_one_of<Gravity>()) ||
           is_one_of<AverageForce, SetForce, Viscous, Enforce2d, BoxRelaxation>();
  }

  /// Where Move and SelfSpring keep the first positions, LimitedNve its counts, Langevin its forces and AddHeat its
  /// corrections. Gjf has velocities in the last three.
  std::string column(int index) const { return "fix " + id + ' ' + "xyzuvw"[index]; }
  static constexpr int kColumns = 6;
};

}  // namespace lockstep
