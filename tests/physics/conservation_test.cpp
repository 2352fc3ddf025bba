// How well velocity Verlet keeps the energy.

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lmp.hpp"
#include "statistics.hpp"
#include "test_systems.hpp"

namespace lockstep::test {
namespace {

/// The total energy now, and after each of `samples` intervals.
std::vector<double> total_energies(Simulation& simulation, int samples, int interval) {
  simulation.add_fix({.id = "move", .style = Nve{}});
  simulation.begin_run(0, std::int64_t{samples} * interval);
  std::vector<double> energies;
  for (int sample = 0; sample <= samples; ++sample) {
    if (sample > 0) simulation.advance(interval);
    energies.push_back(simulation.observe().kinetic_energy + simulation.observe().potential_energy());
  }
  return energies;
}

/// Over the same half unit of time whatever the time step, so that the runs follow nearly the same path.
double energy_error(const System& system, Precision precision, int steps_per_sample) {
  Simulation simulation = simulation_of(system, precision);
  simulation.set_timestep(0.004 / steps_per_sample);
  const std::vector<double> energies = total_energies(simulation, 125, steps_per_sample);
  return root_mean_square(energies, energies.front());
}

TEST(Conservation, EnergyErrorFallsWithTheSquareOfTheTimeStep) {
  for (const int dimension : {2, 3}) {
    // Ring polymers whose forces are continuous: a jump at a cutoff adds an error of first order. The kink that is
    // left adds a random one of second order, which thousands of atoms average out.
    const Crystal crystal{.dimension = dimension, .sites = {16, dimension == 2 ? 128 : 16, 8}, .spacing = 1.05};
    System rings = make_system(crystal);
    tie_rows(rings, crystal);
    add_lennard_jones(rings, kRepulsiveCutoff);
    rings.force_field.bond = {"fene", {{1, {30, 1.5, 1, 1}}, {2, {20, 1.6, 1, 1}}}};
    rings.force_field.special_weights = {0, 1, 1};
    for (const Precision precision : {Precision::mixed, Precision::float64}) {
      const double coarse = energy_error(rings, precision, 1);
      const double middle = energy_error(rings, precision, 2);
      const double fine = energy_error(rings, precision, 4);
      EXPECT_NEAR(std::log2(coarse / middle), 2, 0.05) << dimension << " dimensions";
      EXPECT_NEAR(std::log2(middle / fine), 2, 0.05) << dimension << " dimensions";
    }
  }
}

constexpr std::size_t kBlocks = 41;

/// How the mean energy changes from each block of steps to the next. The means hide the integrator's bounded wobble.
std::vector<double> drifts_of(const std::vector<double>& energies) {
  const std::vector<double> means = block_means(energies, kBlocks);
  std::vector<double> drifts(kBlocks - 1);
  for (std::size_t block = 0; block < drifts.size(); ++block) drifts[block] = means[block + 1] - means[block];
  return drifts;
}

// The energy takes a random walk, so the ratio of two single drifts would be chance. With 40 drifts on each side, two
// equally good programs differ twofold in root mean square less than once in a thousand seeds.
TEST(Conservation, DriftIsNoWorseThanTwiceThatOfLmp) {
  LOCKSTEP_SKIP_WITHOUT_LMP();
  constexpr int kInterval = 10;
  constexpr int kSamples = kBlocks * 60;
  System crystal = make_system({.sites = {6, 6, 6}, .spacing = 1.08, .heavy_mass = 1});
  add_lennard_jones(crystal, 2.5);
  Simulation melting = simulation_of(crystal, Precision::float64);
  total_energies(melting, 1, 2000);
  const System liquid = melting.system();

  const std::string commands = "fix move all nve\nthermo " + std::to_string(kInterval);
  std::vector<double> lmp_energies;
  for (const auto& row : run_lmp(liquid, commands, "etotal", kSamples * kInterval).thermo) {
    lmp_energies.push_back(row[0]);
  }
  ASSERT_EQ(lmp_energies.size(), kSamples + 1);
  const std::vector<double> theirs = drifts_of(lmp_energies);
  // Successive differences of the means of a random walk have a correlation of a quarter.
  const double error_of_mean = root_mean_square(theirs, mean(theirs)) * std::sqrt(1.5 / (kBlocks - 1));

  for (const Precision precision : {Precision::mixed, Precision::float64}) {
    Simulation simulation = simulation_of(liquid, precision);
    const std::vector<double> ours = drifts_of(total_energies(simulation, kSamples, kInterval));
    EXPECT_LE(root_mean_square(ours), 2 * root_mean_square(theirs));
    // A steady trend shows in the mean long before it shows in the scatter.
    EXPECT_LE(std::abs(mean(ours)), 2 * std::abs(mean(theirs)) + 4 * error_of_mean);
    RecordProperty(precision == Precision::mixed ? "mixed_over_lmp" : "double_over_lmp",
                   std::to_string(root_mean_square(ours) / root_mean_square(theirs)));
  }
}

}  // namespace
}  // namespace lockstep::test
