// Functions of the step: ramps, oscillations, and sequences of steps for output.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/script/formulas/math_functions.hpp"
#include "lockstep/script/workspace.hpp"

namespace lockstep::script {
namespace {

double steps_since_start(const Workspace& workspace, std::int64_t step) {
  return static_cast<double>(step - workspace.progress.start);
}

double ramp(Operands x, const Workspace& workspace, std::int64_t step) {
  const RunProgress& run = workspace.progress;
  if (!run.has_span || run.stop == run.start) return x[0];
  return x[0] + steps_since_start(workspace, step) / static_cast<double>(run.stop - run.start) * (x[1] - x[0]);
}

double displacement(Operands x, const Workspace& workspace, std::int64_t step) {
  return x[0] + x[1] * steps_since_start(workspace, step) * workspace.simulation.timestep();
}

double phase(double period, const Workspace& workspace, std::int64_t step) {
  return 2 * std::numbers::pi / period * steps_since_start(workspace, step) * workspace.simulation.timestep();
}

double sine_wiggle(Operands x, const Workspace& workspace, std::int64_t step) {
  return x[0] + x[1] * math::sin(phase(x[2], workspace, step));
}

double cosine_wiggle(Operands x, const Workspace& workspace, std::int64_t step) {
  return x[0] + x[1] * (1 - math::cos(phase(x[2], workspace, step)));
}

// Each sequence gives its first member after `now`. All these numbers are whole.

constexpr auto kExhausted = static_cast<double>(kNever);

void require(bool holds, std::string_view form, std::string_view condition) {
  if (!holds) throw Error(fmt::format("{} needs {}", form, condition));
}

double next_in_progression(double now, double first, double gap) {
  return now < first ? first : now - std::fmod(now - first, gap) + gap;
}

/// The last of first, first * ratio, ... that is not after `now`.
double start_of_decade(double now, double first, double ratio) {
  while (first * ratio <= now) first *= ratio;
  return first;
}

double stagger(Operands x, double now) {
  require(x[0] > x[1] && x[1] > 0, "stagger(x,y)", "x > y > 0");
  return std::min(next_in_progression(now, 0, x[0]), next_in_progression(now, x[1], x[0]));
}

double logfreq(Operands x, double now) {
  require(x[0] > 0 && x[1] > 0 && x[1] < x[2], "logfreq(x,y,z)", "x > 0 and z > y > 0");
  const double start = start_of_decade(now, x[0], x[2]);
  const double next = next_in_progression(now, start, start);
  return next <= x[1] * start ? next : start * x[2];
}

double logfreq2(Operands x, double now) {
  require(x[0] > 0 && x[1] > 0 && x[2] > 1, "logfreq2(x,y,z)", "x > 0, y > 0 and z > 1");
  if (now < x[0]) return x[0];
  const double start = start_of_decade(now, x[0], x[2]);
  const double gap = start * (x[2] - 1) / x[1];
  return std::max(now + 1, std::ceil(start + (std::floor((now - start) / gap) + 1) * gap));
}

double logfreq3(Operands x, double now) {
  constexpr double kMostPoints = 1e6;
  require(x[0] > 0 && x[1] > 1 && x[1] <= kMostPoints && x[2] - x[0] >= x[1] - 1, "logfreq3(x,y,z)",
          "x > 0, 1 < y <= 1000000 and z - x >= y - 1");
  if (now >= x[2]) return kExhausted;
  const double ratio = math::pow(x[2] / x[0], 1 / (x[1] - 1));
  double exact = x[0];
  double next = x[0];
  while (next <= now) {
    exact *= ratio;
    next = std::max(next + 1, std::ceil(exact));
  }
  return std::min(next, x[2]);
}

double stride(Operands x, double now) {
  require(x[0] >= 0 && x[0] <= x[1] && x[2] > 0, "stride(x,y,z)", "0 <= x <= y and z > 0");
  const double next = next_in_progression(now, x[0], x[2]);
  return next <= x[1] ? next : kExhausted;
}

double stride2(Operands x, double now) {
  require(x[0] >= 0 && x[0] <= x[3] && x[3] <= x[4] && x[4] <= x[1] && x[2] > 0 && x[5] > 0, "stride2(x,y,z,a,b,c)",
          "0 <= x <= a <= b <= y, z > 0 and c > 0");
  if (now >= x[1]) return kExhausted;
  if (now < x[3]) return std::min(next_in_progression(now, x[0], x[2]), x[3]);
  const double fine = next_in_progression(now, x[3], x[5]);
  return fine <= x[4] ? fine : next_in_progression(std::max(now, x[4]), x[0], x[2]);
}

template <double (*Sequence)(Operands, double)>
double next_of(Operands x, const Workspace& /*workspace*/, std::int64_t step) {
  std::array<double, 6> whole{};
  std::ranges::transform(x, whole.begin(), [](double value) { return std::trunc(value); });
  return Sequence(whole, static_cast<double>(step));
}

constexpr MathFunction kStepFunctions[] = {
    {.name = "ramp", .arity = 2, .timed = ramp},
    {.name = "vdisplace", .arity = 2, .timed = displacement},
    {.name = "swiggle", .arity = 3, .timed = sine_wiggle},
    {.name = "cwiggle", .arity = 3, .timed = cosine_wiggle},
    {.name = "stagger", .arity = 2, .timed = next_of<stagger>},
    {.name = "logfreq", .arity = 3, .timed = next_of<logfreq>},
    {.name = "logfreq2", .arity = 3, .timed = next_of<logfreq2>},
    {.name = "logfreq3", .arity = 3, .timed = next_of<logfreq3>},
    {.name = "stride", .arity = 3, .timed = next_of<stride>},
    {.name = "stride2", .arity = 6, .timed = next_of<stride2>},
};

}  // namespace

std::span<const MathFunction> step_functions() { return kStepFunctions; }

}  // namespace lockstep::script
