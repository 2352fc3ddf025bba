#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/engine/adaptation.hpp"
#include "lockstep/engine/fix_set.hpp"
#include "lockstep/engine/live_system.hpp"
#include "lockstep/engine/simulation.hpp"

namespace lockstep {

/// The inside of a Simulation: it compiles the fixes, and takes the atoms through the plan.
class Stepper {
 public:
  explicit Stepper(const Options& options) : live(options) {}

  LiveSystem live;
  FixSet fixes;
  Plan plan;
  Clock clock{};
  double timestep = 0.005;
  OnLoss on_loss = OnLoss::error;
  std::vector<std::string> warnings;
  std::uint64_t revision = 0;

  bool is_intervening = false;
  bool has_new_members = false;  ///< in a group of the plan, or the system, since an intervention began

  /// See Simulation::advance.
  using Intervention = std::function<void()>;

  /// Adds to a plan after the fixes.
  using Extension = std::function<void(PlanBuilder&)>;

  void begin_run(std::int64_t start, std::int64_t stop);

  /// With an intervention, it takes one step.
  void advance(std::int64_t steps, bool then_observe, const Intervention* intervention = nullptr);
  void end_run();

  /// Gives the atoms forces in double precision, from the fixes that act in a minimisation.
  void begin_minimization(std::int64_t last_step, const Extension& extension);

  /// Goes through the plan for one step, and ends at the step number that is given.
  void take_trial_step(std::int64_t step);

  /// Until the atoms next move, forces and energies are those of double precision.
  void mark_relaxed();

  void reset_step(std::int64_t step);

  bool has_forces() const { return has_forces_; }
  bool has_observed() const { return has_forces_ && observed_.has_value(); }
  void discard_forces();
  void note_swaps(const SymmetricTensor& kinetic_gain);
  const Observables& observe();

  /// Takes the atoms off their back end. They keep their forces unless those are discarded too.
  System& stop();

  /// Goes once through a plan of formulas, on the back end if there is one. Only there can it change the atoms.
  void run_once(Plan& other, bool changes_atoms = false);
  LongList<double> evaluate(const AtomFormula& formula, const std::vector<double>& cells = {});

  Memory memory();
  void recall(const Memory& memory);
  bool is_recalling() const { return recalled_ || fixes.is_recalling(); }

  RunMoment moment();
  void take_up(const Memory& memory);
  void continue_run(const RunMoment& moment);

  /// See Backend::pair_memory.
  std::vector<double> pair_memory();

  std::int64_t builds_before_run = 0;

 private:
  /// The forces of a restart file, until steps are taken.
  struct Recalled {
    std::uint64_t digest;
    LongList<Vec3<double>> forces;
    std::vector<double> pairs;
  };

  Adaptation adaptation();
  Precision precision() const;
  void compile();
  void start();
  void resume();
  void build_lists(const LongList<Vec3<double>>& forces);
  void close_step(bool is_seen);
  const Observables& observe(const Totals& totals);
  void set_up();
  void make_long_shifts();
  void leave_minimum();
  void prepare_to_move();
  void load_forces(const LongList<Vec3<double>>& forces);
  void execute(PassSequence sequence, bool then_observe, const Intervention* intervention = nullptr);
  void intervene(const Intervention& intervention);
  Outcome run(PassSequence& sequence, bool then_observe);
  void remove_lost_atoms();
  void follow_leavers();
  void test_forces_of_variables();
  void check_guards();
  std::uint64_t force_digest();
  std::uint64_t position_digest();

  RunSettings settings_;
  Box compiled_box_;
  Extension extension_;
  bool has_forces_ = false;
  bool is_mid_step_ = false;
  bool is_first_step_ = false;
  bool are_lists_behind_ = false;  // the box, which has changed since the forces were computed
  std::optional<Observables> observed_;
  std::optional<Recalled> recalled_;
  std::vector<double> stopped_pairs_;  // the pair memory of atoms that have kept their forces without a back end
  std::optional<std::uint64_t> relaxed_positions_;
  Clock clock_of_atoms_{};
  std::string last_problem_warning_;
  bool has_warned_of_strain_ = false;
  bool has_warned_of_loss_ = false;
};

}  // namespace lockstep
