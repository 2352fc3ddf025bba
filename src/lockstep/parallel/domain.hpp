#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/sampler.hpp"
#include "lockstep/parallel/founding.hpp"
#include "lockstep/parallel/placement.hpp"
#include "lockstep/parallel/shared_problem.hpp"
#include "lockstep/parallel/territory.hpp"

namespace lockstep::parallel {

struct RunResult {
  Outcome outcome;
  RunOrder order;  ///< as the run has left it
};

/// One rank's part of a system. All ranks call each public function together, but for the last two. The shelves
/// have an item for each atom.
class Domain {
 public:
  Domain(Ranks& ranks, Stock& stock, const Founding& founding);

  // As in Backend. The cells of a plan's columns hold their keys.
  RunResult run(const RunOrder& given);
  Totals observe();
  void store(ShelfKey atoms);
  std::vector<double> pair_memory(ShelfKey velocities);  ///< returns that of the baths
  void recall_pairs(const std::vector<double>& baths, ShelfKey velocities);
  Spans spans(AtomVector vector);
  void regroup(ShelfKey groups);
  void set_lists(const ListSettings& lists);

  /// Of zeros if the shelf is empty.
  void add_column(ColumnKey key, ShelfKey values);
  void read_column(ColumnKey key, ShelfKey values);
  void remove_column(ColumnKey key);

  // As in Sampler.
  BinSums sum_by_bin(ColumnKey bins, std::size_t count, const std::vector<ColumnKey>& terms);
  Extremes extremes(ColumnKey flags, ColumnKey values);

  /// Into new columns, one for each part, in units of `request.columns.unit`. Returns false if the halo is too thin.
  bool shares(const ShareRequest& request, const std::vector<ColumnKey>& parts, const Box& box, Vec3<int> images);

  BackendStatistics statistics() const;
  Costs costs() const;

 private:
  using Timer = std::chrono::steady_clock;

  /// What a rank tells the others after a run that has built lists.
  struct Load {
    std::size_t bytes;
    std::size_t owned;
    std::size_t ghosts;
    std::size_t exports;
    std::size_t peers;
    int threads;
    double waiting;  // the seconds of all runs
    double migrating;
  };

  void take_pass(StepPlan& plan, const Pass& pass, PassSums& sums, Outcome& outcome);
  void evaluate_forces(StepPlan& plan, const Pass& pass);
  void catch_up_ghosts(const StepPlan& plan);
  void rebuild(StepPlan& plan);
  void load_backend();
  void attach(StepPlan& plan);
  void exchange(Cargo cargo, const std::function<bool()>& meanwhile = {});
  Totals total(bool holds, ChannelSums& sums, int first, int count);
  std::vector<double> own_values(ColumnKey key);
  void keep_column(ColumnKey key, std::vector<double> values);
  void note_time();

  Ranks& ranks_;
  const std::size_t all_atoms_;
  Population population_;
  const Placement placement_;
  Territory territory_;
  std::unique_ptr<DomainBackend> backend_;
  std::map<ColumnKey, std::unique_ptr<Storage>> columns_;
  std::unique_ptr<Storage> fields_;
  const RunOrder* given_ = nullptr;  // during a run
  bool is_stale_ = true;
  bool do_ghosts_lag_ = false;  // they have yet to follow the last move
  bool has_new_load_ = true;
  std::vector<Load> loads_;
  std::int64_t migrations_ = 0;
  double seconds_waiting_ = 0;
  double seconds_migrating_ = 0;
  Costs earlier_costs_;
  Timer::time_point noted_;
  double noted_waiting_ = 0;
};

}  // namespace lockstep::parallel
