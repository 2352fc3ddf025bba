#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "lockstep/model/system.hpp"

namespace lockstep::test {

struct LmpResult {
  Atoms atoms;                              ///< velocities and forces at the last step
  std::vector<std::vector<double>> thermo;  ///< a row for each printed step, as totals and without the step
};

bool has_lmp();

/// Gives the system to LAMMPS, with a time step of 0.005 and the atoms of type 2 in the group `heavy`, and runs
/// `commands` and then `steps` steps. `columns` are thermo keywords. Throws if lmp fails.
LmpResult run_lmp(const System& system, std::string_view commands, std::string_view columns, int steps);

}  // namespace lockstep::test

#define LOCKSTEP_SKIP_WITHOUT_LMP() \
  if (!::lockstep::test::has_lmp()) GTEST_SKIP() << "there is no lmp on PATH"
