#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace lockstep {

/// A number that a fix or a formula uses: a constant, or one that is found anew for every step.
struct Parameter {
  Parameter(double value = 0) : constant(value) {}  // NOLINT(google-explicit-constructor): most are plain numbers
  Parameter(std::function<double(std::int64_t step)> function, bool reads_state)
      : at(std::move(function)), reads_state(reads_state) {}

  double constant = 0;
  std::function<double(std::int64_t step)> at;

  /// If not, `at` is called ahead for many steps, and the run stays on its device. If so, the run stops at each step
  /// with the atoms moved, before their forces are known, and `at` may read Simulation::system() and sum().
  bool reads_state = false;

  bool varies() const { return static_cast<bool>(at); }
  double value(std::int64_t step) const { return varies() ? at(step) : constant; }
};

}  // namespace lockstep
