#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/engine/fix.hpp"
#include "lockstep/engine/memory.hpp"
#include "lockstep/engine/observables.hpp"
#include "lockstep/engine/plan_builder.hpp"

namespace lockstep {

using FixStates = std::map<std::string, Memory::FixState, std::less<>>;

struct RunSettings {
  double timestep = 0;
  std::int64_t step = 0;
  std::int64_t ramp_start = 0;
  std::int64_t ramp_stop = 0;
  bool is_mid_step = false;  ///< the atoms have moved to `step`, and the rest of it is still to come
  bool minimizes = false;
  bool changes_velocities = false;  ///< some fix does, other than by forces or by integrating
};

/// What the host reads from a fix's cells.
struct CompiledFix {
  /// Some interactions' virial, if it counts, and then their energy: for each atom, and summed.
  struct Share {
    std::vector<AtomFormula> terms;
    Cell totals;
  };

  /// What must not be true of any atom in the group.
  struct Guard {
    AtomFormula is_broken;
    std::string cause;
  };

  /// Why it may be unable to do its work. The cell has the first step at which it was, or 0.
  struct Failure {
    Cell step;
    std::string_view cause;
    std::string_view advice;
  };

  Fix fix;
  Cell state = 0;  ///< outlasts a run
  std::size_t state_size = 0;
  std::function<std::vector<double>(const double* cells)> outputs = {};
  bool is_thermostat = false;  ///< its first output is the energy that it has taken out
  bool is_set_up_by_host =
      false;             ///< its state is complete before the set-up, and may be newer than one that is recalled
  Cell needs_heat = -1;  ///< a temperature that must be above 0
  std::vector<Failure> failures = {};
  std::vector<Share> shares = {};
  std::vector<Guard> guards = {};
};

/// Throws Error if a fix's settings make no sense.
void check_fix(const Fix& fix);

/// Throws Error if `bath`, a Gjf among the fixes, would move an atom that the others keep still.
void check_gjf_atoms(const std::vector<Fix>& fixes, const Fix& bath, const LongList<Atom>& atoms);

/// Adds the fixes to a plan, in their order.
std::vector<CompiledFix> compile_fixes(PlanBuilder& plan, const System& system, const std::vector<Fix>& fixes,
                                       const FixStates& states, RunSettings settings);

}  // namespace lockstep
