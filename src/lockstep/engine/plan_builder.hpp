#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "lockstep/engine/atom_formula.hpp"
#include "lockstep/engine/plan.hpp"
#include "lockstep/model/system.hpp"
#include "lockstep/numerics/digest.hpp"

namespace lockstep {

/// When in a step an operation acts, counted from the evaluation of forces. Within a stage, they keep their order.
/// The box changes in `closing`, after the energies of the step have been taken.
enum class Stage : std::uint8_t { on_forces, second_half, end_of_step, closing, first_half, mid_move, after_move };

/// When a sum is taken: see Operation::due.
struct Due {
  std::int64_t step = Operation::kAlways;
  std::int64_t every = 0;
};

/// For what is only reported: the host sees no other step.
inline constexpr Due kAtLastStep{Operation::kAtLastStep};

struct Assignment {
  std::variant<AtomProperty, std::string, Cell> target;  ///< a string names a column
  AtomFormula value;
};

/// Collects operations and cells, and compiles formulas.
class PlanBuilder {
 public:
  /// Formulas may refer to the cells that it starts with.
  explicit PlanBuilder(const System& system, std::vector<double> cells = {});

  /// What follows goes into this stage.
  void at(Stage stage) { stage_ = stage; }

  /// While this is set, operations are dropped and only their cells remain.
  void set_resting(bool is_resting) { is_resting_ = is_resting; }

  Cell new_cells(std::size_t count);
  Cell new_cells(std::span<const double> values);
  Cell constant(double value);

  /// A cell that has the parameter's value from here on in this stage.
  Cell input(const Parameter& parameter);

  /// The formula with its parameters and regions in cells.
  AtomFormula bound(const AtomFormula& formula);

  template <class Kind>
  void add(const Kind& kind, GroupMask group = kGroupAll) {
    operations().push_back(Operation::of(kind, group));
  }

  /// Properties or columns of the group's atoms. All values are found before any is set.
  void assign(GroupMask group, const std::vector<Assignment>& assignments);

  /// The same for cells, from cells.
  void compute(const std::vector<Assignment>& assignments);

  // These take sums over a group, into consecutive cells.

  template <HasTerms Kind>
  void sum(const Kind& kind, GroupMask group, Cell totals, Due due = {}) {
    add_sum(Operation::of(kind, group), totals, due);
  }
  void sum(std::span<const AtomFormula> terms, GroupMask group, Cell totals, Due due = {});
  Cell sum(const std::vector<AtomFormula>& terms, GroupMask group, Due due = {});

  /// What is added next runs in another pass. Only a sum ends one, so this takes the cheapest.
  void end_pass() { sum(operation::SumKinetic{}, kGroupAll, new_cells(1)); }

  /// The sums in each bin from 0 to count - 1, one bin after the other. Each kMostSums of them take a pass.
  void sum_by_bin(const AtomFormula& bin, std::size_t count, const std::vector<AtomFormula>& terms, GroupMask group,
                  Cell totals, Due due = {});

  /// All that `work` adds is left out of a step unless its first sum is due.
  template <class Work>
  void with_first_sum(Work work) {
    const std::size_t first = operations().size();
    work();
    if (first < operations().size()) operations()[first].dependants = static_cast<int>(operations().size() - first - 1);
  }

  /// A struct in the cells. The reference holds until the next are made.
  template <class T>
  T& at_cell(Cell first) {
    return in_cells<T>(plan_.steps.cells.data(), first);
  }

  /// Gives the plan a box that its operations may change. The rest of these need that.
  void move_box();
  bool moves_box() const { return plan_.steps.motion.box != BoxMotion::kNone; }

  /// The MovingBox to change, and the one that this stage should read.
  Cell moving_box();
  Cell box_to_read() const { return stage_ < Stage::closing ? noted_box_ : plan_.steps.motion.box; }

  /// Has each evaluation of forces put its virial into six cells, or the diagonal into the first three. Returns the
  /// cell of its scales.
  Cell take_virial(Cell first, bool with_shear);
  operation::FlipBox& allow_flips(double steepest);

  void foresee_leaps(decltype(Plan::steps_to_leap) steps_to_leap) { plan_.steps_to_leap = std::move(steps_to_leap); }
  void carry_across_faces(GroupMask group) { plan_.steps.motion.carried = group; }

  Digest& digest() { return digest_; }

  /// Throws Error if it is too large for a back end.
  Plan finish(bool is_for_backend = true);

 private:
  class FormulaCompiler;
  static constexpr int kStages = 7;

  std::vector<Operation>& operations() { return is_resting_ ? dropped_ : stages_[static_cast<int>(stage_)]; }
  void surround_with_box();
  void add_sum(Operation operation, Cell totals, Due due);
  Cell column(const std::string& name, bool is_written);

  template <class T>
  Cell store(std::span<const T> values);

  template <class T>
  using Stored = std::vector<std::pair<std::vector<T>, Cell>>;

  template <class T>
  Cell store_once(Stored<T>& stored, const std::vector<T>& values);
  void bind(AtomFormula::Term& term);

  const System& system_;
  Plan plan_;
  Stage stage_ = Stage::on_forces;
  std::array<std::vector<Operation>, kStages> stages_;
  bool is_resting_ = false;
  std::vector<Operation> dropped_;
  std::vector<Stage> input_stages_;
  std::map<std::uint64_t, Cell> constants_;
  Stored<double> type_tables_;
  Stored<Shape> regions_;
  std::array<AtomFormula::Rewritten, kStages + 1> bound_;  // by stage, and then while resting
  Cell noted_box_ = BoxMotion::kNone;
  operation::FlipBox flips_;
  Digest digest_;
};

}  // namespace lockstep
