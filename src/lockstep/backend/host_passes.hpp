#pragma once

// What the back ends that run on the host have in common.

#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "lockstep/backend/backend.hpp"
#include "lockstep/backend/box_frame.hpp"
#include "lockstep/backend/domain_backend.hpp"
#include "lockstep/backend/force_tables.hpp"
#include "lockstep/model/box.hpp"
#include "lockstep/reduce/accumulator.hpp"

namespace lockstep {

void prepare_pass(StepPlan& plan, const Pass& pass);
void resolve_pass(StepPlan& plan, const Pass& pass, const PassSums& sums);

/// Applies the pass's operations to one atom, and adds its terms to the sums. The atom's own fields stay as they are.
AtomState<double> operate_on(const Atom& atom, std::size_t index, const TypeMass& mass, const Vec3<double>& unwrapping,
                             StepPlan& plan, const Pass& pass, PassSums& sums);

/// Null if the plan leaves the box alone.
inline const MovingBox* moving_box(StepPlan& plan) {
  return plan.motion.box == BoxMotion::kNone ? nullptr : &in_cells<MovingBox>(plan.cells.data(), plan.motion.box);
}

inline void give_virial(const Totals& totals, StepPlan& plan) {
  std::memcpy(&plan.cells[plan.motion.virial], totals.channel + kVirial,
              plan.motion.virial_components * sizeof(double));
}

/// Goes through a sequence with `run_pass(pass, sums, outcome)`. It must clear and fill the sums if the pass gathers.
template <class RunPass>
Outcome run_passes(StepPlan& plan, PassSequence& sequence, RunPass run_pass) {
  Outcome outcome;
  PassSums sums;
  while (!sequence.is_done()) {
    const Pass pass = sequence.next(plan.operations.data());
    // Pairs feel the flow of this step, and the pass may prepare that of the next.
    if (plan.motion.carried != 0 && moving_box(plan) != nullptr) plan.pair_run.flow = moving_box(plan)->flow;
    if (pass.prepares) prepare_pass(plan, pass);
    run_pass(pass, sums, outcome);
    if (outcome.fault) break;
    if (pass.gathers) resolve_pass(plan, pass, sums);
    sequence.complete(pass);
    if (pass.ends_step && (outcome.has_left || plan.pauses)) break;
  }
  return outcome;
}

/// Puts the fields of a step into tables that the caller owns.
template <class Real>
void follow_schedule(const FieldSchedule& schedule, std::int64_t step, const ForceTables<Real>& tables) {
  if (schedule.rows == nullptr) return;
  const std::byte* const row = schedule.row(step);
  if (schedule.pair_bytes > 0) std::memcpy(const_cast<Real*>(tables.pairs.fields), row, schedule.pair_bytes);
  if (schedule.bond_bytes > 0)
    std::memcpy(const_cast<Real*>(tables.bonds.fields), row + schedule.pair_bytes, schedule.bond_bytes);
}

std::unique_ptr<Storage> keep_on_host(std::span<const std::byte> bytes);

inline Totals round_totals(const ChannelSums& sums, bool interactions_count_twice) {
  Totals totals{};
  for (int channel = 0; channel < kChannels; ++channel) {
    totals.channel[channel] = finish_total(channel, sums[channel].round(), interactions_count_twice);
  }
  return totals;
}

}  // namespace lockstep
