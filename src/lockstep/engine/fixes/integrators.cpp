#include <cmath>
#include <numbers>

#include "lockstep/engine/fixes/fix_compiler.hpp"

namespace lockstep::formulas {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

F sine(const F& angle) { return F::apply(Opcode::sin, angle); }
F cosine(const F& angle) { return F::apply(Opcode::cos, angle); }

Triple kicked(double timestep) { return property(vx) + F(0.5 * timestep) / inertia * property(fx); }

}  // namespace

/// By the Box-Muller transform.
Triple gaussian_noise() {
  const auto radius = [](AtomProperty noise) { return sqrt(-2 * F::apply(Opcode::log, F(noise) + 0.5)); };
  return {radius(noise_0) * cosine(F(kTurn) * noise_1), radius(noise_0) * sine(F(kTurn) * noise_1),
          radius(noise_2) * cosine(F(kTurn) * noise_3)};
}

void FixCompiler::operator()(const Nve& /*style*/) {
  const operation::Kick kick{0.5 * run_.timestep};
  plan_.at(Stage::first_half);
  plan_.add(operation::KickAndDrift{kick, run_.timestep}, fix_.group);
  plan_.at(Stage::second_half);
  plan_.add(kick, fix_.group);
}

void FixCompiler::operator()(const LimitedNve& style) {
  const Triple free = kicked(run_.timestep);
  const double limit = style.longest_move / run_.timestep;
  const F is_limited = less(limit * limit, dot(free, free));
  const Triple velocity = F::choose(is_limited, limit / sqrt(dot(free, free)), 1) * free;
  const F tally = F::column(fix_.column(0));
  const std::vector<Assignment> kick =
      set(vx, velocity) + std::vector<Assignment>{{fix_.column(0), tally + is_limited}};
  plan_.at(Stage::first_half);
  plan_.assign(fix_.group, kick + set(x, property(x) + F(run_.timestep) * velocity));
  plan_.at(Stage::second_half);
  plan_.assign(fix_.group, kick);

  const Cell total = plan_.new_cells(1);
  plan_.sum({&tally, 1}, fix_.group, total, kAtLastStep);
  output(total, 1);
}

void FixCompiler::operator()(const Brownian& style) {
  const double mobility = 1 / (style.friction * system_.units.energy_per_mv2);
  const double variance = 2 * system_.units.boltzmann * style.temperature * mobility / run_.timestep;
  Triple velocity = F(mobility) * property(fx);
  plan_.at(Stage::first_half);
  if (style.noise != Brownian::Noise::none) {
    plan_.add(operation::DrawNoise{noise_key(style.seed)});
    velocity = velocity + (style.noise == Brownian::Noise::uniform ? F(std::sqrt(12 * variance)) * property(noise_0)
                                                                   : F(std::sqrt(variance)) * gaussian_noise());
  }
  const std::array<bool, 3> axes{true, true, system_.box.dimension == 3};
  plan_.assign(fix_.group, set(vx, velocity, axes) + set(x, property(x) + F(run_.timestep) * velocity, axes));
}

/// Returns the displacement.
Triple FixCompiler::prescribe_rotation(const Move::Rotation& rotation, const F& time, Triple& velocity) {
  const double rate = kTurn / rotation.period;
  const Cell turn = plan_.new_cells(2);
  plan_.compute({{turn, cosine(rate * time)}, {turn + 1, sine(rate * time)}});
  const Triple axis = numbers(rotation.axis);
  const Triple from_centre = first_positions() - numbers(rotation.centre);
  const Triple arm = from_centre - dot(from_centre, axis) * axis;
  const Triple turned = F::cell(turn) * arm + F::cell(turn + 1) * cross(axis, arm);
  velocity = F(rate) * cross(axis, turned);
  return turned - arm;
}

void FixCompiler::operator()(const Move& style) {
  const double first_step = state_.empty() ? static_cast<double>(run_.step) : state_[0];
  state_ = {first_step};
  state(1);
  plan_.at(Stage::first_half);
  // Positions are wrapped with the box that their pass began in, which a barostat may have moved since.
  if (plan_.moves_box()) plan_.end_pass();
  const double timestep = run_.timestep;
  const F time = plan_.bound(
      Parameter([=](std::int64_t step) { return (static_cast<double>(step) - first_step) * timestep; }, false));

  SomeAxes<F> displacement = style.displacement;
  SomeAxes<F> velocity = style.velocity;
  const auto add = [&](int axis, const F& shift, const F& speed) {
    displacement[axis] = displacement[axis].value_or(0) + shift;
    velocity[axis] = velocity[axis].value_or(0) + speed;
  };
  if (style.rotation) {
    Triple speed;
    const Triple shift = prescribe_rotation(*style.rotation, time, speed);
    for (int axis = 0; axis < system_.box.dimension; ++axis) add(axis, shift[axis], speed[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto speed = style.steady_velocity[axis]) add(axis, *speed * time, *speed);
    if (const auto amplitude = style.oscillation ? style.oscillation->amplitude[axis] : std::nullopt) {
      const double rate = kTurn / style.oscillation->period;
      add(axis, *amplitude * sine(rate * time), *amplitude * rate * cosine(rate * time));
    }
  }

  std::vector<Assignment> first_half;
  std::array<bool, 3> is_free{};
  for (int axis = 0; axis < system_.box.dimension; ++axis) {
    const std::optional<F>& shift = displacement[axis];
    is_free[axis] = !shift && !velocity[axis];
    const F speed = plan_.bound(is_free[axis] ? kicked(timestep)[axis] : velocity[axis].value_or(along(vx, axis)));
    first_half.push_back({along(vx, axis), speed});
    first_half.push_back(shift ? Assignment{along(unwrapped_x, axis), first_positions()[axis] + *shift}
                               : Assignment{along(x, axis), along(x, axis) + timestep * speed});
  }
  plan_.assign(fix_.group, first_half);
  plan_.at(Stage::second_half);
  plan_.assign(fix_.group, set(vx, kicked(timestep), is_free));
}

}  // namespace lockstep::formulas
