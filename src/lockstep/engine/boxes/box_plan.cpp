// The part of PlanBuilder for a box that changes.

#include <algorithm>

#include "lockstep/engine/plan_builder.hpp"

namespace lockstep {

void PlanBuilder::move_box() {
  plan_.steps.motion.box = moving_box();
  noted_box_ = new_cells(kCellsOf<MovingBox>);
  at_cell<MovingBox>(noted_box_).shape = system_.box.shape();
  at(Stage::on_forces);
  add(operation::NoteBox{plan_.steps.motion.box, noted_box_});
}

Cell PlanBuilder::moving_box() {
  if (moves_box()) return plan_.steps.motion.box;
  // A fix that rests reads its outputs from such a box.
  const Cell box = new_cells(kCellsOf<MovingBox>);
  at_cell<MovingBox>(box).shape = system_.box.shape();
  return box;
}

Cell PlanBuilder::take_virial(Cell first, bool with_shear) {
  const Cell scales = new_cells(kCellsOf<operation::VirialScales>);
  if (is_resting_) return scales;
  plan_.steps.motion.virial = first;
  plan_.steps.motion.virial_components = with_shear ? 6 : 3;
  return plan_.virial_scales = scales;
}

operation::FlipBox& PlanBuilder::allow_flips(double steepest) {
  if (is_resting_) return flips_;
  const Box& box = system_.box;
  flips_.box = plan_.steps.motion.box;
  flips_.may_flip = {box.is_periodic(0), box.is_periodic(0), box.is_periodic(1)};
  flips_.steepest = std::min(flips_.steepest, steepest);
  return flips_;
}

void PlanBuilder::surround_with_box() {
  at(Stage::after_move);
  if (flips_.box != operation::FlipBox::kNone) add(flips_);

  // A formula unwraps positions with the box that its pass began in, so one that follows the closing needs a new pass.
  bool has_formulas = false;
  for (int stage = static_cast<int>(Stage::first_half); stage < kStages; ++stage)
    has_formulas |= std::ranges::any_of(stages_[stage], &Operation::is_general);
  at(Stage::closing);
  if (has_formulas && !operations().empty()) {
    at(Stage::first_half);
    end_pass();
    std::ranges::rotate(operations(), operations().end() - 1);
    for (std::size_t at = 0; at < plan_.inputs.size(); ++at)
      plan_.inputs[at].feed += input_stages_[at] == stage_ ? 1 : 0;
  }
}

}  // namespace lockstep
