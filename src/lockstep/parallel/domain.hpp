#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/sampler.hpp"
#include "lockstep/parallel/placement.hpp"
#include "lockstep/parallel/shared_problem.hpp"
#include "lockstep/parallel/territory.hpp"

namespace lockstep::parallel {

/// What all domains of a system begin with.
struct Founding {
  Bytes constants;
  std::size_t all_atoms = 0;
  ListSettings lists{};
  DeviceWishes wishes{};
  const Problem* whole = nullptr;
  const Atoms* atoms = nullptr;

  template <class Parcel>
  friend void transfer(Parcel& parcel, Founding& founding) {
    parcel(founding.constants, founding.all_atoms, founding.lists, founding.wishes);
  }
};

struct RunResult {
  Outcome outcome;
  RunOrder order;  ///< as the run has left it
};

/// One rank's part of a system. All ranks call each public function together, but for the last two. Pointers are to the
/// leader's arrays for the whole system, and are null elsewhere.
class Domain {
 public:
  Domain(Ranks& ranks, const Founding& founding);

  // As in Backend. The cells of a plan's columns hold their keys.
  RunResult run(const RunOrder& given);
  Totals observe();
  void store(Atoms* all);
  std::vector<double> pair_memory();
  void recall_pairs(const std::vector<double>& baths, const double* velocities);
  Spans spans(AtomVector vector);
  void set_lists(const ListSettings& lists);

  /// Of zeros unless it `has_values`.
  void add_column(ColumnKey key, bool has_values, const double* values);
  void read_column(ColumnKey key, double* values);
  void remove_column(ColumnKey key);

  // As in Sampler.
  BinSums sum_by_bin(ColumnKey bins, std::size_t count, const std::vector<ColumnKey>& terms);
  Extremes extremes(ColumnKey flags, ColumnKey values);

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
