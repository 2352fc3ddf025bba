#include "lockstep/engine/compiled_fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

/// When in a step an operation acts, counted from the evaluation of forces. Within a stage, fixes keep their order.
enum Stage : std::uint8_t { kOnForces, kSecondHalfStep, kEndOfStep, kFirstHalfStep, kStages };

using Stages = std::array<std::vector<std::pair<Operation, std::string>>, kStages>;

/// Two fixes with one seed get different noise.
std::uint32_t noise_stream(const std::string& fix_id) {
  std::uint32_t hash = 2166136261U;
  for (const char letter : fix_id) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  return hash;
}

/// Compiles one fix.
struct Compiler {
  const Fix& fix;
  const std::vector<double>& outputs;
  const RunSettings& run;
  Stages& stages;

  template <class Kind>
  void add(Stage stage, const Kind& kind, std::int64_t every = 1) const {
    Operation operation = Operation::of(kind, fix.group);
    if constexpr (NeedsSums<Kind>) {
      operation.every = every;
      operation.due = stage == kOnForces && run.sets_up ? run.step : (run.step / every + 1) * every;
    }
    stages[stage].emplace_back(operation, fix.id);
  }

  Ramp ramp(double start, double stop) const {
    return {start, stop - start, run.ramp_start,
            static_cast<double>(std::max<std::int64_t>(run.ramp_stop - run.ramp_start, 1))};
  }

  void operator()(const Nve& /*nve*/) const {
    const operation::Kick kick{0.5 * run.timestep};
    add(kFirstHalfStep, operation::KickAndDrift{kick, run.timestep});
    add(kSecondHalfStep, kick);
  }

  void operator()(const Langevin& bath) const {
    if (!(run.timestep > 0)) throw Error(fmt::format("fix {} needs a positive time step", fix.id));
    const double per_temperature = 24 / (bath.damping_time * run.timestep);
    const Ramp variance = ramp(per_temperature * bath.start_temperature, per_temperature * bath.stop_temperature);
    add(kOnForces, operation::Langevin{
                       1 / bath.damping_time, variance, std::sqrt(variance.start), {bath.seed, noise_stream(fix.id)}});
  }

  void operator()(const RemoveMomentum& removal) const {
    add(kEndOfStep, operation::RemoveMomentum{{removal.axes[0], removal.axes[1], removal.axes[2]}, {}}, removal.every);
  }

  void operator()(const RescaleTemperature& rescale) const {
    add(kEndOfStep,
        operation::RescaleTemperature{ramp(rescale.start_temperature, rescale.stop_temperature), rescale.window,
                                      rescale.fraction, run.dimension,
                                      rescale.removed_degrees_of_freedom.value_or(run.dimension), outputs[0], 1, 0},
        rescale.every);
  }

  void operator()(const AverageForce& average) const {
    operation::AverageForce operation{};
    for (int axis = 0; axis < 3; ++axis) {
      operation.axes[axis] = average.extra[axis].has_value();
      operation.extra[axis] = average.extra[axis].value_or(0);
      operation.total[axis] = outputs[axis];
    }
    add(kOnForces, operation);
  }

  void operator()(const Enforce2d& /*flat*/) const {
    if (run.dimension != 2) throw Error(fmt::format("fix {} (enforce2d) needs dimension 2", fix.id));
  }
};

}  // namespace

void check_fix(const Fix& fix) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("fix {}: {}", fix.id, what));
  };
  std::visit(
      [&](const auto& style) {
        if constexpr (requires { style.every; }) require(style.every > 0, "the interval must be positive");
        if constexpr (requires { style.damping_time; })
          require(style.damping_time > 0, "the damping time must be positive");
        if constexpr (requires { style.start_temperature; }) {
          require(style.start_temperature >= 0 && style.stop_temperature >= 0, "a temperature cannot be negative");
        }
      },
      fix.style);
}

std::vector<double> first_outputs(const Fix& fix) {
  if (std::holds_alternative<AverageForce>(fix.style)) return {0, 0, 0};
  if (std::holds_alternative<RescaleTemperature>(fix.style)) return {0};
  return {};
}

CompiledFixes::CompiledFixes(const std::vector<Fix>& fixes, const FixOutputs& outputs, const RunSettings& settings) {
  Stages stages;
  for (const Fix& fix : fixes) std::visit(Compiler{fix, outputs.at(fix.id), settings, stages}, fix.style);
  // Last, so that no fix can push an atom out of the plane, whatever the order of the script.
  if (settings.dimension == 2) stages[kOnForces].emplace_back(Operation::of(operation::Flatten{}, kGroupAll), "");

  for (int stage = 0; stage < kStages; ++stage) {
    for (const auto& [operation, fix_id] : stages[stage]) {
      plan_.operations.push_back(operation);
      fix_ids_.push_back(fix_id);
    }
    if (stage == kOnForces) plan_.forces_end = static_cast<int>(plan_.operations.size());
    if (stage == kEndOfStep) plan_.step_end = static_cast<int>(plan_.operations.size());
  }
}

void CompiledFixes::read_outputs(FixOutputs& outputs) const {
  for (std::size_t index = 0; index < fix_ids_.size(); ++index) {
    const Operation& operation = plan_.operations[index];
    if (operation.kind == Operations::index_of<operation::AverageForce>()) {
      const Vec3<double>& total = operation.as<operation::AverageForce>().total;
      outputs.at(fix_ids_[index]) = {total[0], total[1], total[2]};
    } else if (operation.kind == Operations::index_of<operation::RescaleTemperature>()) {
      const auto& rescale = operation.as<operation::RescaleTemperature>();
      if (rescale.step_at_rest != 0) {
        throw Error(
            fmt::format("fix {} cannot rescale a temperature of zero, at step {}; give the atoms velocities first",
                        fix_ids_[index], rescale.step_at_rest));
      }
      outputs.at(fix_ids_[index]) = {rescale.energy_removed};
    }
  }
}

}  // namespace lockstep
