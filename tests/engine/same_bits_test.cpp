#include <gtest/gtest.h>

#include <cstdlib>
#include <variant>

#include "lockstep/numerics/error.hpp"
#include "models.hpp"
#include "targets.hpp"

namespace lockstep::testing {
namespace {

constexpr int kGoldenSteps = 3000;

struct Golden {
  const char* name;
  Model (*make)();
  std::uint64_t mixed;
  std::uint64_t float64;

  std::uint64_t digest(Precision precision) const { return precision == Precision::mixed ? mixed : float64; }
};

// A change that moves these must raise the numerics version.
static_assert(kNumericsVersion == 1);
constexpr Golden kGolden[] = {
    {"melt", [] { return melt(); }, 0xe440f4261b942c3d, 0xa253ec5e108f0a78},
    {"chains", [] { return chains(); }, 0xa591d59962dc737f, 0xe20a7cb4cf36d6ad},
    {"network", [] { return network(); }, 0x49fbc892b215fdc7, 0xe11d1284df432745},
};

using GoldenHashes = OnTarget;

TEST_P(GoldenHashes, HoldForAnUnbrokenRun) {
  for (const Golden& golden : kGolden) {
    Simulation simulation = golden.make().start(options());
    simulation.run(kGoldenSteps);
    const Snapshot end(simulation);
    EXPECT_EQ(end.digest(), golden.digest(options().precision)) << golden.name << ": " << end;
  }
}

LOCKSTEP_TEST_ON(Reference, GoldenHashes, reference_targets());
LOCKSTEP_TEST_ON_TUNED_BACKENDS(GoldenHashes);

using SameBits = OnTarget;

TEST_P(SameBits, AtAnySkinThreadCountOutputIntervalOrSplit) {
  Random random(5);
  for (const Golden& golden : kGolden) {
    for (const double skin : {0.0, 0.17, 1.1}) {
      Options varied = options();
      varied.threads = 1 + random.below(3);
      varied.tune = skin == 0.17;
      Simulation simulation = golden.make().start(varied, skin);
      while (simulation.step() < kGoldenSteps) {
        if (simulation.step() == 0 || random.one_in(3)) simulation.begin_run(simulation.step(), kGoldenSteps);
        simulation.advance(std::min<std::int64_t>(random.below(150), kGoldenSteps - simulation.step()),
                           random.one_in(2));
        if (random.one_in(2)) simulation.observe();
        if (random.one_in(4)) simulation.system();
      }
      EXPECT_EQ(Snapshot(simulation).digest(), golden.digest(options().precision)) << golden.name << ", skin " << skin;
    }
  }
}

/// The snapshot after the steps, or the message that stopped them.
std::variant<Snapshot, std::string> outcome(const Model& model, const Options& options, double skin, int steps) {
  try {
    Simulation simulation = model.start(options, skin);
    simulation.run(steps);
    return Snapshot(simulation);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_P(SameBits, AsTheReferenceOnRandomSystems) {
  const char* more = std::getenv("LOCKSTEP_RANDOM_SYSTEMS");  // NOLINT(concurrency-mt-unsafe)
  const int systems = more != nullptr ? std::stoi(more) : 60;
  int completed = 0;
  for (int seed = 0; seed < systems; ++seed) {
    const Model model = random_model(seed);
    const double cutoff =
        model.system.force_field.pair.style.empty() ? 1 : model.system.force_field.pair.between(1, 1).cutoff;
    Options varied = options();
    varied.threads = 1 + seed % 5;
    const auto expected = outcome(model, reference(), 0, 24);
    EXPECT_EQ(outcome(model, varied, 0.04 * (seed % 7) * cutoff, 24), expected) << "seed " << seed;
    completed += std::holds_alternative<Snapshot>(expected) ? 1 : 0;
  }
  EXPECT_GT(completed, systems * 3 / 4);
}

TEST_P(SameBits, AsOneThreadOnSystemsTooLargeForTheReference) {
  const Options plain{.device = Device::cpu, .threads = 1, .precision = options().precision, .instruction_set = {}};
  for (const Model& model : {melt(24), chains(24), network(20)}) {
    Options varied = options();
    varied.threads = 7;
    EXPECT_EQ(outcome(model, varied, 0.25, 110), outcome(model, plain, 0.4, 110));
  }
}

LOCKSTEP_TEST_ON_TUNED_BACKENDS(SameBits);

}  // namespace
}  // namespace lockstep::testing
