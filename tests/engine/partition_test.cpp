// How the box is cut among ranks.

#include "lockstep/parallel/partition.hpp"

#include <gtest/gtest.h>

#include <random>

namespace lockstep::parallel {
namespace {

/// Most lie in a clump, as the atoms of a droplet do.
std::vector<Partition::Sample> uneven_samples(std::mt19937& dice, std::size_t count) {
  const auto word = [&] { return static_cast<std::uint32_t>(dice()); };
  const Place centre{word(), word(), word()};
  std::vector<Partition::Sample> samples;
  for (std::size_t at = 0; at < count; ++at) {
    const int shift = at % 8 == 0 ? 0 : 5;
    samples.push_back(
        {{centre[0] + (word() >> shift), centre[1] + (word() >> shift), centre[2] + (word() >> shift)}, 1});
  }
  return samples;
}

TEST(Partition, GivesEachPlaceOneBrickAndEachBrickItsShare) {
  std::mt19937 dice(1);
  for (const int ranks : {2, 3, 4, 6, 7, 16, 27, 64}) {
    Partition partition(ranks, 3, {50, 50, 50}, 3, {}, {~0U, ~0U, ~0U});
    std::vector<Partition::Sample> samples = uneven_samples(dice, std::size_t{100} * ranks);
    partition.balance(samples);
    std::vector<int> shares(ranks);
    for (const Partition::Sample& sample : samples) {
      const int owner = partition.owner(sample.place);
      ++shares.at(owner);
      for (int rank = 0; rank < ranks; ++rank) ASSERT_EQ(partition.brick(rank).holds(sample.place), rank == owner);
    }
    for (const int share : shares) EXPECT_NEAR(share, 100, 2) << ranks;
  }
}

TEST(Partition, AHaloHoldsAllThatIsWithinReachOfItsBrick) {
  std::mt19937 dice(2);
  for (int trial = 0; trial < 200; ++trial) {
    const int ranks = 2 + trial % 11;
    Partition partition(ranks, 3, {50, 50, 50}, 3, {}, {~0U, ~0U, ~0U});
    std::vector<Partition::Sample> samples = uneven_samples(dice, trial % 5 == 0 ? 3 : 60);
    partition.balance(samples);
    Place reach{};
    for (int axis = 0; axis < 3; ++axis) reach[axis] = static_cast<std::uint32_t>(dice() >> (1 + dice() % 8));
    for (const Partition::Sample& sample : samples) {
      Place near = sample.place;
      for (int axis = 0; axis < 3; ++axis) near[axis] += (static_cast<std::uint32_t>(dice() % 3) - 1) * reach[axis];
      if (partition.owner(near) == partition.owner(sample.place)) continue;
      const Brick halo = partition.brick(partition.owner(sample.place)).grown(reach);
      const Brick other = partition.brick(partition.owner(near));
      EXPECT_TRUE(halo.holds(near));
      EXPECT_TRUE(halo.meets(other));
      EXPECT_FALSE(other.shrunk(reach).holds(near));
    }
  }
}

TEST(Partition, CutsAcrossTheLongAxes) {
  const auto counts = [](int ranks, int dimension, const Vec3<double>& spans) {
    return Partition(ranks, dimension, spans, 3, {}, {~0U, ~0U, ~0U}).counts();
  };
  EXPECT_EQ(counts(8, 3, {800, 20, 20}), (Vec3<int>{8, 1, 1}));
  EXPECT_EQ(counts(4, 3, {100, 100, 100}), (Vec3<int>{1, 1, 4}));
  EXPECT_EQ(counts(64, 3, {400, 400, 400}), (Vec3<int>{4, 4, 4}));
  EXPECT_EQ(counts(16, 2, {400, 400, 0}), (Vec3<int>{4, 4, 1}));
}

}  // namespace
}  // namespace lockstep::parallel
