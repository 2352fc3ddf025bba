#include "lockstep/sweep/shares.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace lockstep::sweep {
namespace {

/// Jobs, threads of each and sharers of the card, on 16 cores.
std::tuple<int, int, int> shares_of(int runs, int most_jobs, int threads, bool on_gpu) {
  Options options;
  options.threads = threads;
  const Shares shares = share_machine(options, runs, most_jobs, 16, on_gpu);
  return {shares.jobs, shares.options.threads, shares.options.gpu_sharers};
}

TEST(SweepShares, TheCpuRunsAtMostOneJobPerCore) {
  EXPECT_EQ(shares_of(96, 0, 0, false), std::tuple(16, 1, 1));
  EXPECT_EQ(shares_of(96, 40, 40, false), std::tuple(16, 1, 1));
  EXPECT_EQ(shares_of(3, 0, 0, false), std::tuple(3, 5, 1));
  EXPECT_EQ(shares_of(96, 2, 8, false), std::tuple(2, 4, 1));
}

TEST(SweepShares, AGpuRunsUpTo64JobsInEvenRounds) {
  EXPECT_EQ(shares_of(64, 0, 0, true), std::tuple(64, 1, 64));
  EXPECT_EQ(shares_of(96, 0, 0, true), std::tuple(48, 1, 48));
  EXPECT_EQ(shares_of(128, 100, 0, true), std::tuple(64, 1, 64));
  EXPECT_EQ(shares_of(64, 8, 0, true), std::tuple(8, 2, 8));
  EXPECT_EQ(shares_of(1, 0, 0, true), std::tuple(1, 16, 1));
}

}  // namespace
}  // namespace lockstep::sweep
