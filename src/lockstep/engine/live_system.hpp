#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/problem.hpp"
#include "lockstep/engine/options.hpp"
#include "lockstep/engine/plan.hpp"
#include "lockstep/engine/simulation.hpp"
#include "lockstep/engine/skin_tuner.hpp"
#include "lockstep/parallel/leader.hpp"

namespace lockstep {

/// A System, and while it is *started* its copy on a back end, which may be ahead of it.
class LiveSystem {
 public:
  explicit LiveSystem(const Options& options) : options_(options) {}

  const Options& options() const { return options_; }

  /// Its atoms' positions, images, velocities and forces, and the columns that fixes write, may be behind.
  const System& definition() const { return system_; }
  System& definition() { return system_; }
  const System& current();

  /// Wraps the atoms and checks the system. The back end has no forces until a sequence has computed them.
  /// `for_units` stands in for its force field, until a schedule replaces the tables.
  void start(Precision precision, std::optional<ForceField> for_units);
  bool is_started() const { return backend_ != nullptr; }

  /// Takes the atoms back.
  System& stop();

  /// Gives up the back end with all that has happened there since the atoms were last taken from it.
  void abandon();
  bool is_ahead() const { return is_ahead_; }

  // These need it started.

  /// On ranks it may lack the lists by atom.
  const Problem& problem() const { return *problem_; }
  const Problem& whole_problem();
  Backend& backend() const { return *backend_; }

  /// `changes_atoms` is false for a plan that only takes sums.
  Outcome run(Plan& plan, PassSequence& sequence, bool then_observe, bool changes_atoms = true);

  /// Follows a change of the definition's links and of its atoms' types, before an evaluation of forces.
  void retie();

  /// Where the back end has a column that no plan writes.
  const double* column_address(const std::string& name);

  /// Gives the system the flow that the plan's box has.
  void take_flow(const Plan& plan);

  /// Moves the faces that follow the atoms.
  void shrink_box();

  /// For the present volume and coefficients.
  void renew_tails();

  /// Lets the lists follow what these steps have cost, and where the atoms now are.
  void tune(std::int64_t steps);
  std::int64_t steps_until_tuning() const;

  /// True at most once: when a small system has run for long enough to gain from a new start on a GPU.
  bool turns_to_gpu();

  void set_skin(double skin);
  double skin() const { return tuner_.skin(); }
  std::int64_t list_builds() const { return earlier_builds_ + (backend_ ? backend_->costs().list_builds : 0); }
  BackendTimes times() const;

  void set_column(const std::string& name, LongList<double> values);
  void remove_column(const std::string& name);

  /// Removes a column that a plan has written, and returns it.
  LongList<double> take_column(const std::string& name);

 private:
  struct Column {
    std::unique_ptr<Storage> storage;
    bool is_ahead = false;
  };

  std::unique_ptr<Problem> make_problem(Precision precision);
  Column& attached(const std::string& name);
  LongList<double> values_of(const Column& column);
  parallel::ShelvingBackend* on_ranks() const { return dynamic_cast<parallel::ShelvingBackend*>(backend_.get()); }
  void attach_columns(Plan& plan);
  void give_box(Plan& plan);
  void take_box(const Plan& plan);

  Options options_;
  System system_;
  std::optional<ForceField> for_units_;
  double first_skin_ = 0.3;
  SkinTuner tuner_;
  std::int64_t earlier_builds_ = 0;
  BackendTimes earlier_times_;
  std::int64_t steps_since_spans_ = 0;
  double unbroken_work_ = 0;
  bool is_long_run_ = false;
  ListGeometry geometry_{};
  std::unique_ptr<Problem> problem_;
  std::unique_ptr<Backend> backend_;
  std::map<std::string, Column> columns_;
  std::optional<double> tail_of_unit_volume_;
  Box box_of_atoms_;  // when they were last taken from the back end
  bool is_ahead_ = false;
  bool lacks_lists_ = false;  // in the problem
};

}  // namespace lockstep
