// Langevin dynamics against the canonical ensemble and the Ornstein-Uhlenbeck process.

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "statistics.hpp"
#include "test_systems.hpp"

namespace lockstep::test {
namespace {

std::vector<Fix> bath(const Langevin& langevin, GroupMask group = kGroupAll) {
  return {{.id = "move", .style = Nve{}}, {.id = "bath", .group = group, .style = langevin}};
}

/// Within four standard errors, which must be small enough for that to mean something.
void expect_mean(const std::vector<double>& series, double expected, double largest_relative_error) {
  EXPECT_NEAR(mean(series), expected, 4 * standard_error(series));
  EXPECT_LT(standard_error(series), largest_relative_error * expected);
}

void expect_canonical_kinetic_energy(const Crystal& crystal, Precision precision) {
  constexpr double kTemperature = 1.3;
  constexpr int kSamples = 8000;
  constexpr int kInterval = 20;
  System system = make_system(crystal);
  add_lennard_jones(system, kRepulsiveCutoff);
  Simulation simulation = simulation_of(system, precision, bath({kTemperature, kTemperature, 0.25, 77}));
  simulation.set_timestep(0.003);
  simulation.run(3000);

  std::vector<double> energies;
  std::vector<double> heavy_temperatures;
  for (int sample = 0; sample < kSamples; ++sample) {
    simulation.run(kInterval);
    energies.push_back(simulation.observe().kinetic_energy);
    heavy_temperatures.push_back(temperature_of(simulation.system(), kHeavy));
  }
  // The noise does not keep the momentum, so no degree of freedom is lost.
  const double halves = 0.5 * crystal.dimension * static_cast<double>(system.atoms.size());
  expect_mean(energies, halves * kTemperature, 0.004);
  expect_mean(squared_deviations(energies, mean(energies)), halves * kTemperature * kTemperature, 0.04);
  expect_mean(heavy_temperatures, kTemperature, 0.007);
}

TEST(LangevinBath, GivesTheCanonicalKineticEnergy) {
  expect_canonical_kinetic_energy({.sites = {4, 4, 4}, .spacing = 1.15, .heavy_mass = 1}, Precision::mixed);
}

TEST(LangevinBath, GivesTheCanonicalKineticEnergyWithUnequalMasses) {
  expect_canonical_kinetic_energy({.sites = {4, 4, 4}, .spacing = 1.15, .heavy_mass = 10}, Precision::float64);
}

TEST(LangevinBath, GivesTheCanonicalKineticEnergyInTwoDimensions) {
  expect_canonical_kinetic_energy({.dimension = 2, .sites = {9, 10, 1}, .spacing = 1.2}, Precision::mixed);
}

TEST(LangevinBath, ARampIsFollowedWithALagOfHalfTheDampingTime) {
  // A gas that starts at the first target obeys dT/dt = 2 (target - T) / damping.
  constexpr double kDamping = 1;
  constexpr double kRate = 2;
  const System gas = make_system({.sites = {25, 25, 25}});
  Simulation simulation = simulation_of(gas, Precision::mixed, bath({1, 1 + 2 * kRate, kDamping, 5}));
  simulation.begin_run(0, 400);
  for (const double time : {0.5, 1.0, 1.5, 2.0}) {
    simulation.advance(100);
    const double expected = 1 + kRate * (time - kDamping / 2 * (1 - std::exp(-2 * time / kDamping)));
    const double scatter = expected * std::sqrt(2 / (3 * static_cast<double>(gas.atoms.size())));
    EXPECT_NEAR(temperature_of(simulation.system(), kGroupAll), expected, 4 * scatter) << "at time " << time;
  }
}

TEST(LangevinBath, NoiseIsUncorrelatedBetweenAtomsAxesAndSteps) {
  // With no motion and no velocities, the force is the noise alone.
  const System still = make_system({.sites = {10, 10, 10}, .temperature = 0, .heavy_mass = 1});
  Simulation simulation = simulation_of(still, Precision::mixed, {{.id = "bath", .style = Langevin{1, 1, 1, 9}}});
  std::vector<double> noise;
  for (int step = 0; step < 40; ++step) {
    simulation.run(1);
    for (const Atom& atom : simulation.system().atoms) {
      for (const double force : atom.force.component) noise.push_back(force / std::sqrt(2 / simulation.timestep()));
    }
  }
  const double limit = 4 / std::sqrt(static_cast<double>(noise.size()));
  EXPECT_NEAR(mean(noise), 0, limit);
  EXPECT_NEAR(root_mean_square(noise), 1, limit);
  for (const std::size_t lag : {1, 2, 3, 6, 2997, 3000, 3003}) {
    std::vector<double> products;
    for (std::size_t at = lag; at < noise.size(); ++at) products.push_back(noise[at] * noise[at - lag]);
    EXPECT_NEAR(mean(products), 0, limit) << "lag " << lag;
  }
}

TEST(LangevinBath, LeavesAtomsOutsideItsGroupAlone) {
  const System gas = make_system({});
  Simulation simulation = simulation_of(gas, Precision::mixed, bath({1, 1, 1, 3}, kHeavy));
  simulation.run(10);
  for (std::size_t atom = 0; atom < gas.atoms.size(); ++atom) {
    EXPECT_EQ(simulation.system().atoms[atom].velocity == gas.atoms[atom].velocity, gas.atoms[atom].type == 1);
  }
}

}  // namespace
}  // namespace lockstep::test
