#pragma once

// What every rank gets of a Problem and of a plan.

#include <vector>

#include "lockstep/backend/problem.hpp"
#include "lockstep/backend/step_plan.hpp"
#include "lockstep/parallel/parcel.hpp"

namespace lockstep::parallel {

/// All but what is by index. Of such lists, only whether the system has them.
Bytes pack_constants(const Problem& problem);

/// A kind of list that the system has is not empty here, but covers no atom.
Problem unpack_constants(const Bytes& bytes);

/// A plan, with copies of the schedules that it points to.
struct RunOrder {
  RunOrder() = default;
  RunOrder(const StepPlan& whole, const PassSequence& from);

  /// Points the plan's feeds to this order's copies.
  void attach_feeds();

  StepPlan plan;
  PassSequence sequence;
  std::vector<std::vector<double>> feeds;
  Bytes fields;

  template <class Parcel>
  friend void transfer(Parcel& parcel, RunOrder& order) {
    StepPlan& steps = order.plan;
    parcel(steps.operations, steps.cells, steps.column_cells, steps.forces_end, steps.step_end, steps.closing,
           steps.motion, steps.fields, steps.pair_run, steps.pauses, order.sequence, order.feeds, order.fields);
  }
};

}  // namespace lockstep::parallel
