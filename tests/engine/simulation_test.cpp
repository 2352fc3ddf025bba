#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "lockstep/backend/balance.hpp"
#include "lockstep/engine/skin_tuner.hpp"
#include "lockstep/numerics/error.hpp"
#include "models.hpp"

namespace lockstep::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::vector<std::string> warnings_with_second_type(double epsilon, Precision precision) {
  Model model = melt();
  model.system.masses = {1, 1};
  model.system.force_field.pair.coefficients[{2, 2}] = {{epsilon, 1}, 2.5};
  Simulation simulation = model.start({.device = Device::cpu, .precision = precision, .instruction_set = {}});
  simulation.run(0);
  return simulation.take_warnings();
}

TEST(KernelUnits, AQuantumTooCoarseForTheWeakestPairIsWarnedOf) {
  EXPECT_THAT(warnings_with_second_type(100, Precision::mixed), IsEmpty());
  EXPECT_THAT(warnings_with_second_type(1e6, Precision::mixed), ElementsAre(HasSubstr("--precision double")));
  EXPECT_THAT(warnings_with_second_type(1e6, Precision::float64), IsEmpty());
}

TEST(KernelUnits, CoefficientsBeyondTheRangeAreRefused) {
  for (const Precision precision : {Precision::mixed, Precision::float64}) {
    Model model = melt();
    model.system.force_field.pair.coefficients[{1, 1}] = {{1, 1e30}, 2.5};
    Simulation simulation = model.start({.device = Device::cpu, .precision = precision, .instruction_set = {}});
    EXPECT_THAT([&] { simulation.run(0); }, ThrowsMessage<Error>(HasSubstr("too large")));
  }
}

TEST(Balance, EvensOutAnyCostPerItem) {
  Random random(9);
  for (int trial = 0; trial < 50; ++trial) {
    const std::uint32_t workers = 2 + random.below(15);
    std::vector<double> cost(std::size_t{400} * workers, 1);
    const auto dense = cost.begin() + random.below(static_cast<int>(cost.size()) - 300);
    std::fill(dense, dense + 300, random.between(1, 8));

    std::vector<std::uint32_t> first;
    for (std::uint32_t worker = 0; worker <= workers; ++worker) first.push_back(400 * worker);
    std::vector<double> times(workers);
    int rounds = 0;
    do {
      ASSERT_LT(++rounds, 30) << "trial " << trial;
      for (std::uint32_t worker = 0; worker < workers; ++worker) {
        ASSERT_LT(first[worker], first[worker + 1]);
        times[worker] = std::accumulate(cost.begin() + first[worker], cost.begin() + first[worker + 1], 0.0);
      }
    } while (balance(first, times, 0.05));
    EXPECT_EQ(first.front(), 0);
    EXPECT_EQ(first.back(), cost.size());
  }
}

TEST(SkinTuner, FindsTheCheapestSkinFromAnyFirstGuess) {
  // A machine on which a list lasts 30 steps per unit of skin, and a build costs as much as 3 steps with no skin.
  const auto volume = [](double skin) { return (1 + skin / 2.5) * (1 + skin / 2.5) * (1 + skin / 2.5); };
  const auto cost_per_step = [&](double skin) { return volume(skin) + 3 / std::max(1.0, 30 * skin); };
  for (const double guess : {0.0, 0.3, 2.0}) {
    SkinTuner tuner(guess, 2.5, true);
    Costs costs;
    for (int choice = 0; choice < 8; ++choice) {
      const std::int64_t steps = tuner.steps_until_choice();
      const auto builds = static_cast<std::int64_t>(static_cast<double>(steps) / std::max(1.0, 30 * tuner.skin()));
      costs = {costs.building + 3.0 * static_cast<double>(builds),
               costs.pairs + volume(tuner.skin()) * static_cast<double>(steps), costs.list_builds + builds};
      tuner.record(steps, costs);
    }
    EXPECT_LT(cost_per_step(tuner.skin()), 1.03 * cost_per_step(0.26)) << guess << " became " << tuner.skin();
  }
}

}  // namespace
}  // namespace lockstep::testing
