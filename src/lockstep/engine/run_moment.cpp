// The part of Stepper that leaves a run at a step and takes it up again.

#include "lockstep/engine/run_moment.hpp"

#include <utility>

#include "lockstep/engine/inputs.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {

RunMoment Stepper::moment() {
  return {.ramp_start = settings_.ramp_start,
          .ramp_stop = settings_.ramp_stop,
          .has_minimized = settings_.minimizes,
          .compiled_box = compiled_box_,
          .plan_digest = plan.digest,
          .scheduled_inputs = force_inputs(plan, false),
          .state_inputs = force_inputs(plan, true),
          .findings = fixes.findings(),
          .observed = observe(),
          .is_first_step = is_first_step_,
          .has_warned_of_strain = has_warned_of_strain_,
          .has_warned_of_loss = has_warned_of_loss_};
}

void Stepper::take_up(const Memory& memory) {
  recall(memory);
  stopped_pairs_ = recalled_ ? std::move(recalled_->pairs) : std::vector<double>();
  recalled_.reset();
  fixes.adopt_recalled();
}

void Stepper::continue_run(const RunMoment& moment) {
  is_mid_step_ = false;
  settings_ = {.ramp_start = moment.ramp_start, .ramp_stop = moment.ramp_stop, .minimizes = moment.has_minimized};
  const Box box = std::exchange(live.definition().box, moment.compiled_box);
  compile();
  live.definition().box = box;
  live.take_flow(plan);
  plan.digest = moment.plan_digest.value_or(plan.digest);
  keep_force_inputs(plan, moment.scheduled_inputs, false);
  keep_force_inputs(plan, moment.state_inputs, true);
  fixes.take_findings(moment.findings);
  has_forces_ = true;
  resume();
  observed_ = moment.observed;
  is_first_step_ = moment.is_first_step;
  has_warned_of_strain_ = moment.has_warned_of_strain;
  has_warned_of_loss_ = moment.has_warned_of_loss;
  warnings.clear();
  builds_before_run = live.list_builds();
}

}  // namespace lockstep
