#include "lockstep/engine/minimizer.hpp"

#include <cmath>

#include "lockstep/engine/minimize/descent.hpp"

namespace lockstep {

Minimizer::Minimizer(Simulation& simulation, const MinimizerSettings& settings, const StoppingRule& rule)
    : stepper_(*simulation.stepper_),
      settings_(settings),
      rule_(rule),
      descent_(settings.style == MinimizerSettings::Style::fire ? make_fire_descent(stepper_, settings_)
                                                                : make_line_descent(stepper_, settings_)) {
  stepper_.begin_minimization(stepper_.clock.step + rule.iterations,
                              [this](PlanBuilder& plan) { descent_->extend(plan); });
  energy_before_ = energy();
}

Minimizer::~Minimizer() = default;

std::optional<Minimizer::Reason> Minimizer::iterate() {
  if (iterations_ >= rule_.iterations) return "max iterations";
  energy_before_ = energy();
  const std::int64_t step = stepper_.clock.step;
  const std::optional<Reason> failure = descent_->iterate();
  iterations_ += stepper_.clock.step - step;
  if (failure) return failure;
  if (descent_->evaluations >= rule_.evaluations) return "max force evaluations";
  const double size = 0.5 * (std::abs(energy()) + std::abs(energy_before_));
  if (descent_->is_settled() && std::abs(energy() - energy_before_) < rule_.energy_tolerance * size)
    return "energy tolerance";
  if (force_norm() < rule_.force_tolerance) return "force tolerance";
  if (iterations_ >= rule_.iterations) return "max iterations";
  return std::nullopt;
}

void Minimizer::finish() { stepper_.mark_relaxed(); }

double Minimizer::force_norm() const {
  using Norm = MinimizerSettings::Norm;
  if (settings_.norm == Norm::largest_component) return descent_->largest_component(AtomVector::force);
  return std::sqrt(settings_.norm == Norm::two ? descent_->force_squared()
                                               : stepper_.live.backend().spans(AtomVector::force).largest_square);
}

Minimizer::Forces Minimizer::forces() const {
  return {std::sqrt(descent_->force_squared()), descent_->largest_component(AtomVector::force)};
}

double Minimizer::energy() const { return descent_->energy(); }
std::int64_t Minimizer::evaluations() const { return descent_->evaluations; }
double Minimizer::step_length() const { return descent_->step_length; }
double Minimizer::longest_move() const { return descent_->longest_move; }

}  // namespace lockstep
