#pragma once

#include <optional>
#include <vector>

#include "lockstep/engine/compiled_fixes.hpp"
#include "lockstep/engine/formulas.hpp"

namespace lockstep::formulas {

struct Layers;

/// Of unit variance, from the noise that was last drawn.
Triple gaussian_noise();

/// The outputs of a NoseHoover.
std::vector<double> chain_outputs(const operation::ChainRule& rule, const double* cells);

/// Compiles one fix. Its members are in the files of this folder, ../transport and ../boxes, by kind.
class FixCompiler {
 public:
  FixCompiler(PlanBuilder& plan, const System& system, const RunSettings& run, std::vector<double> state,
              CompiledFix& result)
      : plan_(plan), system_(system), run_(run), state_(std::move(state)), result_(result), fix_(result.fix) {}

  void operator()(const Nve& style);
  void operator()(const LimitedNve& style);
  void operator()(const Brownian& style);
  void operator()(const Move& style);

  void operator()(const NoseHoover& style);
  void operator()(const Langevin& style);
  void operator()(const RescaleTemperature& style);
  void operator()(const Berendsen& style);
  void operator()(const StochasticRescale& style);
  void operator()(const Gjf& style);

  void operator()(const AddHeat& style);
  void operator()(const Swaps& /*style*/) { output(state(1), 1); }

  void operator()(const Barostat& style);
  void operator()(const BerendsenBarostat& style);
  void operator()(const BoxRelaxation& style);
  void operator()(const Deform& style);

  void operator()(const RemoveMomentum& style);
  void operator()(const Recenter& style);
  void operator()(const Enforce2d& style);

  void operator()(const AverageForce& style);
  void operator()(const SetForce& style);
  void operator()(const AddForce& style);
  void operator()(const Gravity& style);
  void operator()(const Viscous& style);
  void operator()(const Spring& style);
  void operator()(const SelfSpring& style);

  void operator()(const Indenter& style);
  void operator()(const Walls& style);
  void operator()(const ReflectingWalls& style);
  void operator()(const RegionWall& style);

  /// Its coefficients do not go through the plan: see adaptation.hpp.
  void operator()(const Adapt& /*style*/) {}

 private:
  /// A thermometer and the cells of its reading.
  struct Reading {
    Thermometer thermometer;
    Cell twice_kinetic;
    Cell degrees_of_freedom;
    Cell drift;
    Cell profile = 0;  ///< the sums of its bins

    static constexpr int kCells = 5;
  };

  /// The fix's cells that outlast a run. They start as zeros.
  Cell state(std::size_t size);

  Due every(std::int64_t interval) const;
  Due at_set_up() const { return {run_.is_mid_step ? Operation::kNever : run_.step}; }
  Ramp ramp(double start, double stop) const;
  PhiloxKey noise_key(std::uint32_t seed) const;
  double count(GroupMask group) const;
  Triple first_positions() const;
  std::array<bool, 3> moving_axes(const std::array<bool, 3>& axes = kAllAxes) const {
    return {axes[0], axes[1], axes[2] && system_.box.dimension == 3};
  }

  /// Ends the run if a formula of cells is not 0, once the host sees it.
  void fail_if(const F& condition, std::string_view cause, std::string_view advice);

  /// 1 for the types that are not listed.
  F factor_by_type(const std::vector<std::pair<int, double>>& factors) const;

  /// Makes these cells the outputs.
  void output(Cell first, int count);

  /// Reports an energy, and with `counts_virial` a virial, for the last step. The first of the cells that it returns
  /// takes the energy, and those after it the totals of `more`.
  Cell report(const F& energy, const std::vector<F>& virial, const std::vector<F>& more = {});

  /// For forces that come from a surface, whose outputs are their energy and the total force on it.
  struct Push {
    Triple force;
    F energy;
    Triple lever;  ///< from the surface
  };
  void push(const std::vector<Push>& pushes);

  Parameter target(double start, double stop, const std::optional<Parameter>& replacement = {}) const;
  std::size_t reading_cells() const { return Reading::kCells + profile_cells(); }
  Reading reading(Cell cells, std::optional<double> removed_degrees = {});
  void measure(const Reading& reading, Due due = {});
  void scale(const Reading& reading, Cell factor, NoseHoover::Flow flow = NoseHoover::Flow::none);
  Triple bias(const Reading& reading) const;
  Triple thermal_velocity(const Reading& reading);
  Cell flow_cells() const { return plan_.box_to_read() + offsetof(MovingBox, flow) / sizeof(double); }

  /// For the second half of a step. Its target is fed in the stage of forces, which must be the current one.
  operation::ChainRule chain_rule(const NoseHoover& style, const Reading& reading, Cell chain);
  void begin_chain_step(const NoseHoover& style, const Reading& reading, operation::ChainRule rule);

  void measure_tensor(const Reading& reading, const PressureControl& control, Cell tensor, Due due = {});
  void map_velocities(const Reading& reading, Cell matrix);

  void general_langevin(const Langevin& style);
  void require_finite(const F& force, const Region& region);
  void remove_rotation();
  Triple prescribe_rotation(const Move::Rotation& rotation, const F& time, Triple& velocity);

  Cell step_at_rest();
  F bath_temperature(const Langevin& style);
  Triple without_total(const Triple& noise, const operation::DrawNoise& draw);
  void tally_gjf();

  // For a thermometer with a profile. The sums of its bins are in a table of profile_cells().
  Layers layers() const;
  std::size_t profile_cells() const;
  void sum_profile(const Thermometer& thermometer, const Triple& velocity, Cell table, Due due = {});
  Triple profile_flow(const Thermometer& thermometer, Cell table) const;
  void measure_beside_profile(const Reading& reading, Due due);

  /// Less the drift or the flow that the thermometer finds in it.
  Triple without_bias(const Thermometer& thermometer, const Triple& velocity);

  struct Reservoir;
  Reservoir measure_reservoir(const AddHeat& style);
  Triple position_correction(const Reservoir& reservoir, const F& flux);
  void give_heat(const AddHeat& style, const F& heat, Cell mean_factor);

  PlanBuilder& plan_;
  const System& system_;
  const RunSettings& run_;
  std::vector<double> state_;
  CompiledFix& result_;
  const Fix& fix_;
};

}  // namespace lockstep::formulas
