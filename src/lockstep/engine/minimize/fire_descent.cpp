// FIRE 2.0 (Guenole, Noehring, Vaid, Houlle, Xie, Prakash and Bitzek, 2020): dynamics that is steered along the force,
// and stopped whenever it runs uphill.
#include <cmath>

#include "lockstep/engine/formulas.hpp"
#include "lockstep/engine/minimize/descent.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::formulas {
namespace {

using Integrator = MinimizerSettings::Integrator;

class FireDescent final : public Descent {
 public:
  FireDescent(Stepper& stepper, const MinimizerSettings& settings)
      : Descent(stepper, settings), timestep_(stepper.timestep), mixing_(settings.first_mixing) {
    if (!(timestep_ > 0)) throw Error("min_style fire needs a positive time step");
    stepper.discard_forces();
    for (Atom& atom : stepper.stop().atoms.change_each()) atom.velocity = {};
  }

  void extend(PlanBuilder& plan) override {
    const Triple force = property(fx);
    controls_ = plan.new_cells(kControls);
    const auto control = [&](Control which) { return F::cell(controls_ + which); };
    const bool is_verlet = settings_.integrator == Integrator::verlet;
    const Triple kick = (is_verlet ? 0.5 : 1) * control(kTimestep) / inertia * force;
    // Still in the stage of the forces, so that the first iteration finds the sums too.
    if (is_verlet) plan.assign(kGroupAll, set(vx, property(vx) + kick));
    sums_ = plan.sum({dot(force, force), dot(force, property(vx)), dot(property(vx), property(vx))}, kGroupAll);

    const bool is_explicit = settings_.integrator == Integrator::euler_explicit;
    const Triple steered = control(kKept) * (is_explicit ? property(vx) : control(kGoesOn) * property(vx) + kick) +
                           control(kAlongForce) * force;
    const Triple velocity = is_explicit ? control(kGoesOn) * steered : steered;
    plan.at(Stage::first_half);
    plan.assign(kGroupAll, set(x, property(x) - control(kBack) * property(vx) + control(kTimestep) * velocity) +
                               set(vx, is_explicit ? velocity + kick : velocity));
  }

  std::optional<Minimizer::Reason> iterate() override {
    ++iteration_;
    const bool is_downhill = cell(sums_ + 1) > 0;
    cell(controls_ + kGoesOn) = is_downhill ? 1 : 0;
    cell(controls_ + kKept) = is_downhill ? 1 - mixing_ : 1;
    cell(controls_ + kAlongForce) = is_downhill ? mixing_ * std::sqrt(cell(sums_ + 2) / force_squared()) : 0;
    cell(controls_ + kBack) = is_downhill || !settings_.steps_back ? 0 : 0.5 * step_length;
    if (is_downhill) {
      speed_up();
    } else if (!slow_down()) {
      return "max iterations with v.f negative";
    }

    const double speed = is_downhill ? largest_component(AtomVector::velocity) : 0;
    const double lightest = std::ranges::min(stepper_.live.problem().masses, {}, &TypeMass::mass).mass;
    const double acceleration = largest_component(AtomVector::force) / lightest;
    step_length =
        std::min({timestep_, settings_.longest_move / speed, std::sqrt(settings_.longest_move / acceleration)});
    longest_move = step_length * speed;
    cell(controls_ + kTimestep) = step_length;
    evaluate(stepper_.clock.step + 1);
    return std::nullopt;
  }

  bool is_settled() const override { return iteration_ - last_uphill_ > settings_.delay; }

 private:
  // NOLINTNEXTLINE(performance-enum-size): added to cells
  enum Control : Cell { kTimestep, kBack, kGoesOn, kKept, kAlongForce, kControls };

  void speed_up() {
    uphill_in_a_row_ = 0;
    if (!is_settled()) return;
    timestep_ = std::min(timestep_ * settings_.growth, settings_.longest_timestep * stepper_.timestep);
    mixing_ *= settings_.mixing_decay;
  }

  bool slow_down() {
    last_uphill_ = iteration_;
    if (!settings_.has_first_delay || iteration_ >= settings_.delay) {
      mixing_ = settings_.first_mixing;
      if (timestep_ * settings_.shrinkage >= settings_.shortest_timestep * stepper_.timestep)
        timestep_ *= settings_.shrinkage;
    }
    return settings_.most_uphill == 0 || ++uphill_in_a_row_ <= settings_.most_uphill;
  }

  Cell controls_ = 0;
  double timestep_;
  double mixing_;
  std::int64_t iteration_ = 0;
  std::int64_t last_uphill_ = 0;
  std::int64_t uphill_in_a_row_ = 0;
};

}  // namespace
}  // namespace lockstep::formulas

namespace lockstep {

std::unique_ptr<Descent> make_fire_descent(Stepper& stepper, const MinimizerSettings& settings) {
  return std::make_unique<formulas::FireDescent>(stepper, settings);
}

}  // namespace lockstep
