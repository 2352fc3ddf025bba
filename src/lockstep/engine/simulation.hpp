#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"
#include "lockstep/engine/fix.hpp"
#include "lockstep/engine/memory.hpp"
#include "lockstep/engine/observables.hpp"
#include "lockstep/engine/options.hpp"
#include "lockstep/model/system.hpp"

namespace lockstep {

class Stepper;
struct AtomTerms;
struct Extremes;
struct PairHistograms;
struct Reaction;
struct RunMoment;
struct TermKinds;

/// The seconds that a simulation's back ends have spent so far. Only a CPU measures them.
struct BackendTimes {
  double forces = 0;
  double lists = 0;
};

/// Figures about the machinery. They lie outside the same-bits contract.
struct RunStatistics {
  std::string backend;  ///< such as "cpu (avx2, 4 threads)"
  int threads = 1;
  std::size_t bytes = 0;         ///< held by the back end
  std::int64_t list_builds = 0;  ///< since begin_run
  double skin = 0;
  BackendTimes times;
  std::vector<std::size_t> bytes_of_other_ranks;
  std::string traffic;  ///< between the ranks, in lines for the log
};

/// What happens when an atom leaves through a fixed face. Unless it is an error, the atom is removed.
enum class OnLoss : std::uint8_t { error, warn, ignore };

/// A system, its fixes and its clock, on one back end. Faults of the input or of the run are thrown as Error.
class Simulation {
 public:
  /// Throws if the options name a card or an instruction set that is not there.
  explicit Simulation(const Options& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  const Options& options() const;

  /// The state at the current step. After an advance this copies the atoms from the back end.
  const System& system() const;

  /// The same without that copy: the atoms' positions, images, velocities and forces may be those of an earlier step.
  const System& definition() const;

  /// The system, to change. The next run starts from new forces, so do not call this only to read.
  System& edit();

  /// Where the system's long lists belong. Null unless there are several ranks.
  Depot* depot() const;

  /// Takes them back there, if they have been collected. It ends all references to their items.
  void stow();

  /// Gives each atom, in id order, its groups. The forces stay, unless they depend on a group that changed.
  void set_groups(std::span<const GroupMask> groups);

  /// These change System::columns, and keep the forces.
  void set_column(const std::string& name, LongList<double> values);
  void remove_column(std::string_view name);

  void set_on_loss(OnLoss response);

  /// A fix with the id of an earlier one takes its place in the order.
  void add_fix(const Fix& fix);

  /// Changes a fix's settings and keeps its state. The next run finds out whether its forces must be new.
  void update_fix(const Fix& fix);
  void remove_fix(std::string_view id);
  const std::vector<Fix>& fixes() const;

  /// What the fix's comment in fix.hpp lists. It is empty until the fix has been in a run.
  std::vector<double> fix_output(std::string_view id) const;

  /// Makes the swaps of a fix of the style Swaps, where the atoms are. They keep their forces.
  void swap_velocities(std::string_view id);

  double timestep() const;
  void set_timestep(double timestep);

  std::int64_t step() const;

  /// Renumbers the current step. The noise goes on from where it was.
  void reset_step(std::int64_t step);

  /// A first guess for the margin of the neighbour lists. It cannot change a result.
  void set_skin(double skin);

  /// Checks that the system is complete, and gives it forces unless nothing has changed since the last run.
  /// Ramped targets go from step `start` to step `stop`.
  void begin_run(std::int64_t start, std::int64_t stop);

  /// Takes more steps of the run. `then_observe` says that observe() comes next, which saves a GPU one launch.
  void advance(std::int64_t steps, bool then_observe = false);

  /// The same, for at least one step. In the last, `intervene` is called when the atoms have moved and have no forces
  /// yet. It may call react(), and after that edit() and set_groups().
  void advance(std::int64_t steps, bool then_observe, const std::function<void()>& intervene);
  bool is_intervening() const;

  /// Carries them out in order, and gives the number of bonds that each has changed.
  std::vector<std::size_t> react(std::span<const Reaction> reactions);

  /// The count of steps that keys the noise. It is never reset.
  std::uint64_t noise_step() const;

  /// Undoes what fixes change only for the length of a run.
  void end_run();

  /// begin_run and advance, for one whole run.
  void run(std::int64_t steps);

  /// True from begin_run until the system, a fix or the time step is changed.
  bool has_forces() const;
  void discard_forces();

  /// Energies and pressure at the current step, computed once. Needs has_forces().
  const Observables& observe();

  /// Whether observe() would cost nothing now.
  bool has_observed() const;

  /// It rises with every change of the atoms, their groups, their forces or the step.
  std::uint64_t revision() const;

  /// The exact sum of each formula over the selected atoms, at the current step. It is taken where the atoms are, so
  /// it costs a GPU no copy of them.
  std::vector<double> sum(const AtomSelection& selection, std::span<const AtomFormula> formulas);

  /// Likewise for each term in each of the bins 1 to `count`. `bin` gives whole numbers, and an atom with any other
  /// than these is left out.
  std::vector<std::vector<double>> sum_by_bin(const AtomSelection& selection, const AtomFormula& bin, std::size_t count,
                                              std::span<const AtomFormula> terms);

  /// Also found where the atoms are. backend/sampler.hpp has this type and the next function's.
  Extremes extremes(const AtomSelection& selection, const AtomFormula& formula);

  /// Nothing, unless the atoms are on a device that can count them there.
  std::optional<std::vector<std::uint64_t>> count_pairs(const PairHistograms& histograms);

  /// atom_terms() without the fixes.
  std::vector<AtomTerms> interaction_shares(const TermKinds& kinds);

  /// As sum(), for formulas that read atom_terms() through share_formula(). Those too stay where the atoms are.
  std::vector<double> sum_with_shares(const TermKinds& kinds, GroupMask group, std::span<const AtomFormula> formulas);

  /// Fills a column from a formula, where the atoms are.
  void assign_column(const std::string& name, const AtomFormula& formula);

  /// The formula for each atom, in id order.
  std::vector<double> evaluate(const AtomFormula& formula);

  /// Each atom's share in what the fixes add to a component of the virial, or else to the energy.
  std::vector<double> fix_shares(std::optional<int> component);

  Memory memory() const;

  /// Goes on from the memory of a simulation whose system, with its forces, has been put in place by edit().
  void recall(const Memory& memory);

  /// True from then until steps are taken, while a fix or a run may still claim what was recalled.
  bool is_recalling() const;

  /// As recall(), for fixes that are all in place already: each has its state at once, and nothing waits.
  void take_up(const Memory& memory);

  /// Between two steps of a run, or after it. Needs has_forces().
  RunMoment moment();

  /// In place of begin_run, after take_up(): the atoms keep the forces that they were given.
  void continue_run(const RunMoment& moment);

  /// The warnings raised since the last call.
  std::vector<std::string> take_warnings();

  RunStatistics statistics() const;

 private:
  friend class Minimizer;

  std::unique_ptr<Stepper> stepper_;
};

}  // namespace lockstep
