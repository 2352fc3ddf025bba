#pragma once

// What every rank gets of a Problem and of a plan.

#include <vector>

#include "lockstep/backend/problem.hpp"
#include "lockstep/backend/step_plan.hpp"
#include "lockstep/parallel/parcel.hpp"

namespace lockstep::parallel {

/// What Problem::constants_of gives.
Bytes pack_constants(const Problem& problem);
Problem unpack_constants(const Bytes& bytes);

/// What Problem::list_by_atom reads of a system, beside its atoms and links.
Bytes pack_link_rules(const System& system);
System unpack_link_rules(const Bytes& bytes);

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
