#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "lockstep/backend/row_division.hpp"
#include "lockstep/backend/trials.hpp"
#include "models.hpp"
#include "targets.hpp"

namespace lockstep::testing {
namespace {

TEST(RowDivision, HoldsEveryTileInMemoryThatFollowsTheSum) {
  Random random(31);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::uint32_t> wanted(1 + random.below(5000));
    const int usual = 1 + random.below(40);
    const int one_crowded_in = 1 + random.below(3000);
    for (std::uint32_t& rows : wanted) rows = random.one_in(one_crowded_in) ? random.below(2000) : random.below(usual);
    const double growth = random.one_in(2) ? 1 : random.between(0.5, 2);
    const auto tiles = static_cast<double>(wanted.size());
    const double total = growth * std::accumulate(wanted.begin(), wanted.end(), 0.0);

    const RowDivision rows = divide_rows(wanted, growth, 1e9);
    double pooled = 0;
    for (const std::uint32_t length : wanted) pooled += length * growth > rows.own ? length * growth : 0;
    ASSERT_FALSE(rows.is_short);
    ASSERT_LE(1.4 * pooled, rows.pool) << trial;
    ASSERT_LE(rows.own * tiles + rows.pool, 3.6 * total + 3 * tiles + 1024) << trial;

    const double most = tiles + random.between(0, total);
    const RowDivision cramped = divide_rows(wanted, growth, most);
    ASSERT_GE(cramped.own, 1U);
    ASSERT_LE(cramped.own * tiles + cramped.pool, most) << trial;
  }
}

TEST(RowDivision, LeavesALiquidOutOfThePool) {
  Random random(32);
  std::vector<std::uint32_t> wanted(30000);
  for (std::uint32_t& rows : wanted) rows = 12 + random.below(3);
  EXPECT_EQ(divide_rows(wanted, 1, 1e9).own, 15U);
}

/// The time of a run whose steps cost so much in each way, with a millisecond for each change.
double seconds_under(Trials& trials, const std::vector<double>& costs, std::int64_t steps) {
  double total = 0;
  std::size_t way = trials.way();
  for (std::int64_t step = 0; step < steps; step += 100) {
    const double change = std::exchange(way, trials.way()) != trials.way() ? 1e-3 : 0;
    total += 100 * costs[way] + change;
    trials.record(100, 100 * costs[way] + change);
  }
  return total;
}

TEST(Trials, FindTheFastestWayAndFollowIt) {
  Trials trials(3);
  seconds_under(trials, {10e-6, 20e-6, 8e-6}, 50'000);
  EXPECT_EQ(trials.way(), 2U);
  seconds_under(trials, {10e-6, 7e-6, 8e-6}, 200'000);
  EXPECT_EQ(trials.way(), 1U);
  seconds_under(trials, {6.95e-6, 7e-6, 8e-6}, 2'000'000);
  EXPECT_EQ(trials.way(), 1U);
}

TEST(Trials, CostUnderThreePercentOfARunOfAnyLength) {
  for (const double cost : {5e-6, 20e-6, 250e-6}) {
    for (std::int64_t steps = 100; steps < 2'000'000; steps += steps / 2000 * 100 + 100) {
      Trials trials(5);
      const double seconds = seconds_under(trials, {cost, 1.1 * cost, 1.4 * cost, 1.1 * cost, 2 * cost}, steps);
      ASSERT_LE(seconds, 1.03 * cost * static_cast<double>(steps)) << cost << " " << steps;
    }
  }
}

class Tuning : public OnTarget {};

TEST_P(Tuning, OfLanesAndBlocksChangesNoBit) {
  if (options().gpu_sharers > 1) GTEST_SKIP() << "a shared card makes no trials";
  Options tuned = options();
  tuned.tune = true;
  for (const Model& model : {melt(8), chains(12), network(16), chains(30), melt(42)}) {
    const auto after_trials = [&](const Options& options) {
      Simulation simulation = model.start(options);
      simulation.run(model.system.atoms.size() > 10'000 ? 50'000 : 120'000);
      return Snapshot(simulation);
    };
    EXPECT_EQ(after_trials(tuned), after_trials(options())) << model.system.atoms.size();
  }
}

TEST(GpuChoice, MovesALongRunOfFewAtomsToTheCard) {
  if (gpu_count() == 0) GTEST_SKIP() << survey_gpus().why_none;
  for (const Model& model : {melt(), chains()}) {
    Simulation free = model.start({});
    Simulation on_cpu = model.start({.device = Device::cpu, .instruction_set = {}});
    free.run(1000);
    EXPECT_TRUE(free.statistics().backend.starts_with("cpu"));
    free.run(29'000);
    EXPECT_TRUE(free.statistics().backend.starts_with("gpu"));
    on_cpu.run(30'000);
    EXPECT_EQ(Snapshot(free), Snapshot(on_cpu));
  }
}

LOCKSTEP_TEST_ON(Gpu, Tuning, gpu_targets());

}  // namespace
}  // namespace lockstep::testing
