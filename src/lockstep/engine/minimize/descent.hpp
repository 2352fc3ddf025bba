#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "lockstep/engine/minimizer.hpp"
#include "lockstep/engine/stepper.hpp"

namespace lockstep {

/// One way downhill. The vectors stay on the back end, and the host steers through a few cells.
class Descent {
 public:
  Descent(Stepper& stepper, const MinimizerSettings& settings) : stepper_(stepper), settings_(settings) {}
  virtual ~Descent() = default;

  /// Adds the move, and sums of which the first is that of the squares of the forces.
  virtual void extend(PlanBuilder& plan) = 0;

  /// Moves the atoms, and leaves them with forces at the next step.
  virtual std::optional<Minimizer::Reason> iterate() = 0;

  /// Whether the last change of the energy says how near the minimum is.
  virtual bool is_settled() const { return true; }

  virtual double energy() const { return stepper_.observe().potential_energy(); }

  /// On the coordinates of the box, if it has any.
  virtual std::vector<double> box_forces() const { return {}; }

  double force_squared() const { return cell(sums_); }

  double largest_component(AtomVector vector) const {
    const Spans spans = stepper_.live.backend().spans(vector);
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis) largest = std::max({largest, -spans.least[axis], spans.largest[axis]});
    return largest;
  }

  std::int64_t evaluations = 0;
  double step_length = 0;
  double longest_move = 0;

 protected:
  double& cell(Cell at) const { return stepper_.plan.steps.cells[at]; }

  void evaluate(std::int64_t step) {
    ++evaluations;
    stepper_.take_trial_step(step);
  }

  Stepper& stepper_;
  const MinimizerSettings& settings_;
  Cell sums_ = 0;
};

std::unique_ptr<Descent> make_line_descent(Stepper& stepper, const MinimizerSettings& settings);
std::unique_ptr<Descent> make_fire_descent(Stepper& stepper, const MinimizerSettings& settings);

}  // namespace lockstep
