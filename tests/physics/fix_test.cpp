// The fixes without noise, against exact values and against lmp.

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lmp.hpp"
#include "test_systems.hpp"

namespace lockstep::test {
namespace {

Vec3<double> momentum_of(const System& system, GroupMask group) {
  Vec3<double> momentum{};
  for (const Atom& atom : system.atoms) {
    if ((atom.groups & group) == 0) continue;
    for (int axis = 0; axis < 3; ++axis) momentum[axis] += system.mass_of(atom) * atom.velocity[axis];
  }
  return momentum;
}

TEST(MomentumRemoval, StopsTheChosenAxesOnTheChosenSteps) {
  const System gas = make_system({});
  Simulation simulation =
      simulation_of(gas, Precision::mixed, {{.id = "drift", .style = RemoveMomentum{5, {true, false, true}}}});
  const Vec3<double> before = momentum_of(gas, kGroupAll);
  simulation.run(4);
  EXPECT_EQ(momentum_of(simulation.system(), kGroupAll), before);
  simulation.run(1);
  const Vec3<double> after = momentum_of(simulation.system(), kGroupAll);
  EXPECT_NEAR(after[0], 0, 1e-13);
  EXPECT_EQ(after[1], before[1]);
  EXPECT_NEAR(after[2], 0, 1e-13);
}

TEST(Rescaling, FollowsItsRampAndCountsTheEnergyItTakes) {
  for (const int dimension : {2, 3}) {
    const RescaleTemperature cooling{10, 2.0, 0.5, 0, 1, {}};
    Simulation simulation =
        simulation_of(make_system({.dimension = dimension}), Precision::mixed, {{.id = "heat", .style = cooling}});
    simulation.reset_step(100);
    simulation.begin_run(100, 150);
    const double first_energy = simulation.observe().kinetic_energy;
    for (const double target : {1.7, 1.4, 1.1, 0.8, 0.5}) {
      simulation.advance(10);
      EXPECT_NEAR(simulation.observe().temperature, target, 1e-14);
      EXPECT_NEAR(simulation.fix_output("heat").at(0), first_energy - simulation.observe().kinetic_energy, 1e-12);
    }
  }
}

/// Runs a liquid for 100 steps with one more fix in both programs. `outputs` are lmp's names for what the fix reports.
void expect_fix_as_lmp(const Fix& fix, const std::string& command, const std::string& outputs = "", int dimension = 3) {
  LOCKSTEP_SKIP_WITHOUT_LMP();
  constexpr int kSteps = 100;
  System liquid = make_system({.dimension = dimension, .sites = {6, 6, 6}});
  add_lennard_jones(liquid, 2.5);
  Simulation simulation = simulation_of(liquid, Precision::float64, {{.id = "move", .style = Nve{}}, fix});
  simulation.run(kSteps);

  const LmpResult theirs =
      run_lmp(liquid, "fix move all nve\nfix " + fix.id + " " + command, "temp " + outputs, kSteps);
  const std::vector<double>& thermo = theirs.thermo.back();
  EXPECT_LT(largest_difference(simulation.system().atoms, theirs.atoms, &Atom::velocity), 1e-10);
  EXPECT_LT(largest_difference(simulation.system().atoms, theirs.atoms, &Atom::force), 1e-9);
  EXPECT_NEAR(simulation.observe().temperature, thermo[0], 1e-11);
  for (std::size_t output = 1; output < thermo.size(); ++output) {
    EXPECT_NEAR(simulation.fix_output(fix.id).at(output - 1), thermo[output], 1e-9);
  }
}

TEST(MomentumRemoval, MatchesLmpWithUnequalMasses) {
  expect_fix_as_lmp({"drift", kGroupAll, RemoveMomentum{7, {true, true, true}}}, "all momentum 7 linear 1 1 1");
}

TEST(MomentumRemoval, MatchesLmpOnAGroupAndTwoAxes) {
  expect_fix_as_lmp({"drift", kHeavy, RemoveMomentum{3, {false, true, true}}}, "heavy momentum 3 linear 0 1 1");
}

TEST(Rescaling, MatchesLmpWithARampAWindowAndAFraction) {
  expect_fix_as_lmp({"heat", kGroupAll, RescaleTemperature{4, 1.0, 2.0, 0.15, 0.6, {}}},
                    "all temp/rescale 4 1.0 2.0 0.15 0.6", "f_heat");
}

TEST(Rescaling, MatchesLmpOnAGroupInTwoDimensions) {
  expect_fix_as_lmp({"heat", kHeavy, RescaleTemperature{9, 0.4, 0.4, 0, 1, {}}}, "heavy temp/rescale 9 0.4 0.4 0 1",
                    "f_heat", 2);
}

TEST(ForceAveraging, MatchesLmp) {
  expect_fix_as_lmp({"push", kHeavy, AverageForce{{0.5, std::nullopt, 0.0}}}, "heavy aveforce 0.5 NULL 0.0",
                    "f_push[1] f_push[2] f_push[3]");
}

TEST(LangevinBath, FrictionMatchesLmpAtZeroTemperature) {
  expect_fix_as_lmp({"bath", kGroupAll, Langevin{0, 0, 0.7, 1}}, "all langevin 0 0 0.7 1");
}

}  // namespace
}  // namespace lockstep::test
