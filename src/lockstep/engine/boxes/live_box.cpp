// The part of LiveSystem that keeps its box in step with a plan that changes it.

#include "lockstep/backend/frame.hpp"
#include "lockstep/engine/live_system.hpp"

namespace lockstep {

void LiveSystem::give_box(Plan& plan) {
  double* const cells = plan.steps.cells.data();
  // Faces that follow the atoms have moved.
  in_cells<MovingBox>(cells, plan.steps.motion.box).shape = system_.box.shape();
  if (plan.virial_scales == BoxMotion::kNone) return;
  if (!tail_of_unit_volume_) {
    // Taken from the present volume, its rounding would depend on when the back end was made.
    const BoxShape shape = system_.box.shape();
    system_.box.set_shape({{0, 0, 0}, {1, 1, 1}, {}});
    tail_of_unit_volume_ = Problem::tails(system_, system_.force_field.pair).pressure;
    system_.box.set_shape(shape);
  }
  in_cells<operation::VirialScales>(cells, plan.virial_scales) = {problem_->units.energy(), *tail_of_unit_volume_};
}

void LiveSystem::take_box(const Plan& plan) {
  const BoxShape& shape = in_cells<MovingBox>(plan.steps.cells.data(), plan.steps.motion.box).shape;
  system_.box.set_shape(shape);
  problem_->box.set_shape(shape);
  follow_box(frame_of(*problem_), shape, geometry_);
  problem_->images = geometry_.images;
  take_flow(plan);
}

void LiveSystem::take_flow(const Plan& plan) {
  const Cell box = plan.steps.motion.box;
  const AffineMap flow = box == BoxMotion::kNone ? AffineMap{} : in_cells<MovingBox>(plan.steps.cells.data(), box).flow;
  const Triangular& matrix = flow.matrix;
  system_.box.flow = {matrix.times(Vec3<double>{1, 0, 0}), matrix.times(Vec3<double>{0, 1, 0}),
                      matrix.times(Vec3<double>{0, 0, 1}), flow.offset};
}

}  // namespace lockstep
