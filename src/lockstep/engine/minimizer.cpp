#include "lockstep/engine/minimizer.hpp"

#include <cmath>

#include "lockstep/engine/minimize/descent.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {

Minimizer::Minimizer(Simulation& simulation, const MinimizerSettings& settings, const StoppingRule& rule)
    : stepper_(*simulation.stepper_),
      settings_(settings),
      rule_(rule),
      descent_(settings.style == MinimizerSettings::Style::fire ? make_fire_descent(stepper_, settings_)
                                                                : make_line_descent(stepper_, settings_)) {
  if (settings.style == MinimizerSettings::Style::fire &&
      std::ranges::any_of(stepper_.fixes.all(), &Fix::is_one_of<BoxRelaxation>))
    throw Error("`min_style fire` cannot relax the box; use cg or sd with `fix box/relax`");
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
  if (settings_.norm == Norm::two) return two_norm();
  if (settings_.norm == Norm::largest_component) return forces().largest_component;
  double largest = std::sqrt(stepper_.live.backend().spans(AtomVector::force).largest_square);
  for (const double force : descent_->box_forces()) largest = std::max(largest, std::abs(force));
  return largest;
}

double Minimizer::two_norm() const {
  double squared = descent_->force_squared();
  for (const double force : descent_->box_forces()) squared += force * force;
  return std::sqrt(squared);
}

Minimizer::Forces Minimizer::forces() const {
  double largest = descent_->largest_component(AtomVector::force);
  for (const double force : descent_->box_forces()) largest = std::max(largest, std::abs(force));
  return {two_norm(), largest};
}

double Minimizer::energy() const { return descent_->energy(); }
std::int64_t Minimizer::evaluations() const { return descent_->evaluations; }
double Minimizer::step_length() const { return descent_->step_length; }
double Minimizer::longest_move() const { return descent_->longest_move; }

}  // namespace lockstep
