// Systems at the edges of what the back ends' fast paths and lists can hold.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>

#include "lockstep/numerics/error.hpp"
#include "models.hpp"
#include "targets.hpp"

namespace lockstep::testing {
namespace {

using ::testing::HasSubstr;

Options with_threads(Options options, int threads) {
  options.threads = threads;
  return options;
}

Snapshot after(const Model& model, int steps, const Options& options, double skin = 0.3) {
  Simulation simulation = model.start(options, skin);
  simulation.run(steps);
  return Snapshot(simulation);
}

/// Lennard-Jones atoms at constant energy.
Model with_atoms(const System& placed) {
  Model model = melt(2);
  model.system.box = placed.box;
  model.system.atoms = placed.atoms;
  return model;
}

/// Atoms at rest and out of each other's reach, 4 apart.
Model still_gas(const Vec3<int>& cells) {
  Random random(20);
  return with_atoms(jittered_lattice(cells, 4, 0, 0, random));
}

/// The same atoms around a corner of a larger box.
Model in_box(Model model, double length) {
  for (int axis = 0; axis < 3; ++axis) {
    model.system.box.lo[axis] = model.system.box.hi[axis] / 2;
    model.system.box.hi[axis] = model.system.box.lo[axis] + length;
  }
  return model;
}

PairCoefficients& lj_of(Model& model) { return model.system.force_field.pair.coefficients[{1, 1}]; }

/// These have a known answer, so the reference takes them too.
class KnownAnswers : public OnTarget {
 protected:
  /// Checks that the message is the reference's at any thread count, skin and split.
  static std::string fault_of(const Model& model) {
    const auto message = [&](const Options& options, double skin, int stretch) -> std::string {
      try {
        Simulation simulation = model.start(options, skin);
        while (simulation.step() < 12) simulation.run(stretch);
      } catch (const Error& error) {
        return error.what();
      }
      return "no fault";
    };
    const std::string expected = message(reference(), 0, 12);
    EXPECT_EQ(message(options(), 0.3, 12), expected);
    EXPECT_EQ(message(with_threads(options(), 3), 2, 1), expected);
    return expected;
  }
};

TEST_P(KnownAnswers, AClosePairFollowsTheFormulaEvenBeyondFloat32) {
  // The rounding of 1 / r^2 counts seven times, and the products' about as often.
  const double tolerance = 16 * (options().precision == Precision::mixed ? 0x1p-24 : 0x1p-53);
  for (const double gap : {0x1p-1, 0x1p-7, 0x3p-9, 0x1p-10, 0x5p-14, 0x1p-25}) {
    Model model = still_gas({2, 2, 2});
    model.system.atoms.resize(2);
    model.system.atoms[0].position = {4, 4, 4};
    model.system.atoms[1].position = {4 + gap, 4, 4};
    Simulation simulation = model.start(options());
    simulation.run(0);
    const double force = 48 * std::pow(gap, -13) - 24 * std::pow(gap, -7);
    const Atoms& atoms = simulation.system().atoms;
    EXPECT_NEAR(atoms[1].force[0] / force, 1, tolerance) << gap;
    EXPECT_EQ(atoms[0].force[0], -atoms[1].force[0]) << gap;
    EXPECT_NEAR(simulation.observe().pair_energy / (4 * std::pow(gap, -12) - 4 * std::pow(gap, -6)), 1, tolerance);
    EXPECT_NEAR(simulation.observe().virial[0] / (force * gap), 1, tolerance) << gap;
    EXPECT_EQ(Snapshot(simulation), after(model, 0, reference())) << gap;
  }
}

TEST_P(KnownAnswers, CoincidentAtomsAreNamed) {
  Model at_once = still_gas({8, 8, 8});
  Model later = at_once;
  later.timestep = 0x1p-7;
  for (const int index : {401, 299}) {
    const Vec3<double> target = at_once.system.atoms[index + 1].position;
    at_once.system.atoms[index].position = target;
    Atom& flier = later.system.atoms[index];
    flier.velocity[0] = (target[0] - flier.position[0]) / later.timestep;
  }
  EXPECT_THAT(fault_of(at_once), HasSubstr("atom 300 is not finite at step 0: it overlaps atom 301"));
  EXPECT_THAT(fault_of(later), HasSubstr("atom 300 is not finite at step 1: it overlaps atom 301"));
}

TEST_P(KnownAnswers, ABrokenFeneBondIsNamed) {
  Model model = still_gas({8, 8, 8});
  System& system = model.system;
  system.force_field.bond = {"fene", {{1, {30, 1.5, 1, 1}}}};
  system.bond_types = 1;
  for (const int index : {449, 161}) {
    Atom& flier = system.atoms[index + 1];
    flier.position[0] = system.atoms[index].position[0] + 1;
    flier.velocity[0] = 120;
    system.bonds.push_back({1, flier.id, system.atoms[index].id});
  }
  EXPECT_THAT(fault_of(model), HasSubstr("atom 162 is not finite at step 4: its fene bond to atom 163 is broken"));
}

TEST_P(KnownAnswers, AJumpOfHalfABoxIsNamed) {
  Model thrown = still_gas({8, 8, 8});
  thrown.timestep = 0x1p-7;
  Model pushed = thrown;
  // Step n is 3 (n - 1/2) long, in a box of 32.
  constexpr GroupMask kPushed = 2;
  pushed.fixes.push_back({"push", kPushed, AverageForce{{3 * 0x1p14, std::nullopt, std::nullopt}}});
  for (const int index : {399, 199}) {
    thrown.system.atoms[index].velocity[1] = -16 / thrown.timestep;
    Atom& atom = pushed.system.atoms[index];
    atom.groups |= kPushed;
    atom.position = {atom.position[0], atom.position[1] + 2, atom.position[2] + 2};
  }
  EXPECT_THAT(fault_of(thrown), HasSubstr("at step 1: atom 200 moved half a box"));
  EXPECT_THAT(fault_of(pushed), HasSubstr("at step 6: atom 200 moved half a box"));
}

TEST_P(KnownAnswers, NoAtomsHaveNoEnergy) {
  for (Model model : {melt(), chains(), network()}) {
    model.system.atoms.clear();
    model.system.bonds.clear();
    const Snapshot end = after(model, 101, with_threads(options(), 3));
    EXPECT_EQ(end.observables, Observables{});
    EXPECT_EQ(end, after(model, 101, reference()));
  }
}

TEST_P(KnownAnswers, OneAtomFliesStraightThroughTheFaces) {
  Model model = still_gas({2, 2, 2});
  model.system.atoms = {{.id = 7, .position = {1, 2, 3}, .velocity = {8, -4, 0.5}}};
  model.timestep = 0x1p-4;
  Simulation simulation = model.start(with_threads(options(), 3));
  simulation.run(48);
  const Atom& atom = simulation.system().atoms[0];
  EXPECT_THAT(atom.position.component, ::testing::ElementsAre(1, 6, 4.5));
  EXPECT_THAT(atom.image.component, ::testing::ElementsAre(3, -2, 0));
  EXPECT_EQ(simulation.observe().kinetic_energy, 40.125);
  EXPECT_EQ(simulation.observe().pair_energy, 0);
}

LOCKSTEP_TEST_ON(Reference, KnownAnswers, reference_targets());
LOCKSTEP_TEST_ON_TUNED_BACKENDS(KnownAnswers);

class Lists : public OnTarget {
 protected:
  static void expect_the_reference(const Model& model, int steps) {
    const Snapshot expected = after(model, steps, reference());
    EXPECT_EQ(after(model, steps, options()), expected);
    EXPECT_EQ(after(model, steps, with_threads(options(), 3), 0.05), expected);
  }
};

TEST_P(Lists, HoldADropletInAHugeBox) {
  for (const double length : {60.0, 1e3, 1e6}) expect_the_reference(in_box(melt(), length), 30);
}

TEST_P(Lists, CostNoMoreForEmptySpace) {
  struct Cost {
    double seconds = std::numeric_limits<double>::infinity();
    std::size_t bytes = 0;
  };
  // The least of several processor times, which other work on the machine hardly changes.
  const auto cost_in = [](double length) {
    Simulation simulation = in_box(melt(16), length).start(options(), 0);
    simulation.run(2);
    Cost cost;
    for (int turn = 0; turn < 4; ++turn) {
      const std::clock_t start = std::clock();
      simulation.run(3);
      cost.seconds = std::min(cost.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    cost.bytes = simulation.statistics().bytes;
    return cost;
  };
  const Cost snug = cost_in(20);
  for (const double length : {1e3, 1e5}) {
    const Cost huge = cost_in(length);
    EXPECT_LE(huge.seconds, 4 * snug.seconds) << length;
    EXPECT_LE(huge.bytes, 2 * snug.bytes) << length;
  }
}

TEST_P(Lists, CostNoMoreForOneDenseClump) {
  Model gas = still_gas({42, 42, 42});
  lj_of(gas).values = {1e-3, 0.1};
  Model clumped = gas;
  for (int index = 0; index < 1000; ++index) {
    const Vec3<int> place{index % 10, index / 10 % 10, index / 100};
    for (int axis = 0; axis < 3; ++axis) clumped.system.atoms[index].position[axis] = 80.3 + 0.15 * place[axis];
  }
  const auto bytes_of = [](const Model& model) {
    Simulation simulation = model.start(options());
    simulation.run(3);
    return simulation.statistics().bytes;
  };
  EXPECT_LE(bytes_of(clumped), 3 * bytes_of(gas) / 2);
  const Options plain{.device = Device::cpu, .threads = 2, .precision = options().precision, .instruction_set = {}};
  EXPECT_EQ(after(clumped, 3, options()), after(clumped, 3, plain, 0.1));
}

TEST_P(Lists, GrowThroughACollapse) {
  Model model = still_gas({7, 7, 7});
  lj_of(model).values = {1e-3, 0.45};
  constexpr int kSteps = 40;
  for (Atom& atom : model.system.atoms) {
    for (int axis = 0; axis < 3; ++axis)
      atom.velocity[axis] = 0.88 * (12 - atom.position[axis]) / (kSteps * model.timestep);
  }
  expect_the_reference(model, kSteps);
}

TEST_P(Lists, HoldThousandsOfNeighbours) {
  Model model = in_box(melt(13), 50);
  lj_of(model).cutoff = 21;
  EXPECT_EQ(after(model, 1, with_threads(options(), 2)), after(model, 1, reference()));
}

// One pair at a time, since a build for any other would hide a miss.
TEST_P(Lists, CatchAFastPairThatEntersFromOutside) {
  Random random(21);
  for (int trial = 0; trial < 400; ++trial) {
    const double skin = random.between(0.05, 2.5);
    const double length = random.one_in(4) ? random.between(100, 3000) : random.between(35, 50);
    Model model = in_box(still_gas({2, 1, 1}), length);
    // From far away, both leave the cells in which the other would look for them.
    const double gap = 2.5 + (trial % 3 == 0 ? random.between(5, 14) : skin * random.between(1, 3));
    const int steps = 4 + random.below(40);
    const double speed = (gap - 2.2) / (steps * model.timestep);
    // The second atom comes to meet the first, waits for it or flees.
    const double share = random.one_in(4) ? 0.5 : random.between(0.5, 1.3);
    const Vec3<double> line{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    const double norm = std::hypot(line[0], line[1], line[2]);
    Atom& first = model.system.atoms[trial % 2];
    Atom& second = model.system.atoms[1 - trial % 2];
    for (int axis = 0; axis < 3; ++axis) {
      first.position[axis] = random.between(-8, 8);
      second.position[axis] = first.position[axis] + gap * line[axis] / norm;
      first.velocity[axis] = share * speed * line[axis] / norm;
      second.velocity[axis] = (share - 1) * speed * line[axis] / norm;
    }
    const Snapshot expected = after(model, steps, reference());
    ASSERT_LT(expected.observables.pair_energy, 0) << "trial " << trial;
    ASSERT_EQ(after(model, steps, options(), skin), expected) << "trial " << trial;
  }
}

TEST_P(Lists, CatchFastAtomsAmongManyAtRest) {
  Random random(22);
  for (int trial = 0; trial < 4; ++trial) {
    Model model = still_gas({7, 7, 7});
    lj_of(model).values = {1e-6, 0.5};
    for (int flier = 0; flier < 3; ++flier) {
      Atom& atom = model.system.atoms[random.below(343)];
      for (double& velocity : atom.velocity.component) velocity = random.between(-20, 20);
    }
    EXPECT_EQ(after(model, 40, with_threads(options(), 3), 0.2 + 0.3 * trial), after(model, 40, reference()))
        << "trial " << trial;
  }
}

/// A liquid whose first atom is tied to `spokes` others.
Model with_hub(int spokes, const std::array<double, 3>& special_weights) {
  Model model = melt(8);
  System& system = model.system;
  system.force_field.bond = {"harmonic", {{1, {0.2, 2}}, {2, {0.1, 0}}}};
  system.force_field.special_weights = special_weights;
  system.bond_types = 2;
  for (int spoke = 0; spoke < spokes; ++spoke) system.bonds.push_back({1 + spoke % 2, 1, 2 + spoke * 37 % 447});
  return model;
}

TEST_P(Lists, HoldAHubWithHundredsOfBonds) {
  for (const int spokes : {100, 300}) expect_the_reference(with_hub(spokes, {0, 1, 1}), 12);
}

TEST_P(Lists, LeaveOutManyExclusions) {
  // All the spokes' ends are two bonds apart.
  for (const double first_weight : {0.0, 1.0}) expect_the_reference(with_hub(100, {first_weight, 0, 0}), 12);
}

// Neighbours across a face are then more than 2^16 slots apart.
TEST_P(Lists, ReachAcrossTheFacesOfALargeSystem) {
  const Options plain{.device = Device::cpu, .threads = 1, .precision = options().precision, .instruction_set = {}};
  for (const Model& model : {melt(44), chains(44)}) {
    EXPECT_EQ(after(model, 3, with_threads(options(), 3), 0.04), after(model, 3, plain, 0.4));
  }
}

LOCKSTEP_TEST_ON_TUNED_BACKENDS(Lists);

}  // namespace
}  // namespace lockstep::testing
