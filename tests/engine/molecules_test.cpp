// Every style, angles, weights and exclusions on random systems, against the reference back end.

#include <gtest/gtest.h>

#include "models.hpp"
#include "targets.hpp"

namespace lockstep::testing {
namespace {

void choose_pair_style(System& system, int choice, Random& random) {
  const std::pair<const char*, std::vector<double>> styles[] = {
      {"lj/cut", {1, 0.9}}, {"lj/smooth/linear", {1, 0.9}}, {"lj/expand", {1, 0.7, 0.2}},
      {"soft", {10}},       {"morse", {1, 3, 1.1}},         {"yukawa", {20}},
      {"gauss", {-5, 1.5}}, {"cosine/squared", {1, 1, 1}}};
  const auto& [name, values] = styles[choice % std::ssize(styles)];
  PairField& pair = system.force_field.pair = {};
  pair.style = name;
  if (pair.style == "yukawa") pair.settings = {2};
  for (int i = 1; i <= system.atom_types(); ++i) {
    for (int j = i; j <= system.atom_types(); ++j) {
      PairCoefficients& own = pair.coefficients[{i, j}] = {values, random.between(1.2, 3)};
      own.values[0] *= random.between(0.5, 2);
    }
  }
}

/// Most follow the chains. The rest share one vertex, which can have more than a GPU lists.
void add_angles(System& system, Random& random) {
  const char* const styles[] = {"harmonic", "cosine", "cosine/squared"};
  BondField& field = system.force_field.angle;
  field.style = styles[random.below(3)];
  system.angle_types = 1 + random.below(3);
  for (int type = 1; type <= system.angle_types; ++type) {
    field.coefficients[type] = {random.between(0.5, 5)};
    if (field.style != "cosine") field.coefficients[type].push_back(random.one_in(2) ? 180 : 110);
  }
  const bool has_hub = random.one_in(4);
  for (AtomId id = 2; id < std::ssize(system.atoms); ++id) {
    if (!random.one_in(4)) system.angles.push_back({1 + random.below(system.angle_types), id - 1, id, id + 1});
    if (has_hub && id < 50) system.angles.push_back({1, id, 1, id + 1});
  }
}

Model random_molecules(int seed) {
  Random random(seed);
  Model model = chains(random.one_in(5) ? 4 : 7);
  System& system = model.system;
  system.masses.assign(random.one_in(3) ? 1 : 2 + random.below(4), 1);
  for (Atom& atom : system.atoms) {
    atom.type = 1 + random.below(system.atom_types());
    atom.molecule = atom.id / 12;
    atom.groups |= static_cast<GroupMask>(random.below(4)) << 4;
  }
  choose_pair_style(system, seed, random);
  ForceField& field = system.force_field;
  if (random.one_in(2)) field.bond = {"morse", {{1, {30, 1.2, 1}}}};
  if (random.one_in(3)) field.bond = {"fene/expand", {{1, {30, 1.5, 1, 0.8, 0.2}}}};
  if (random.one_in(6)) system.bonds.clear();
  if (random.one_in(6)) std::swap(system.bonds, system.idle_bonds);
  if (!random.one_in(4)) add_angles(system, random);
  for (double& weight : field.special_weights) weight = random.below(4) / 3.0;
  field.special_needs_angle = random.one_in(3);
  if (random.one_in(3)) field.exclusions.types = {{1, system.atom_types()}};
  if (random.one_in(3)) field.exclusions.groups = {{16, 32}};
  if (random.one_in(3)) field.exclusions.within_molecules = {kGroupAll};
  if (random.one_in(3)) field.exclusions.between_molecules = {16};
  model.timestep = 0.003;
  return model;
}

using Molecules = OnTarget;

TEST_P(Molecules, HaveTheBitsOfTheReference) {
  for (int seed = 0; seed < 24; ++seed) {
    const Model model = random_molecules(seed);
    const auto end_on = [&](Options options) {
      options.threads = 1 + seed % 3;
      Simulation simulation = model.start(options, 0.05 * (seed % 5));
      simulation.run(12);
      return Snapshot(simulation);
    };
    EXPECT_EQ(end_on(options()), end_on(reference())) << "seed " << seed;
  }
}

LOCKSTEP_TEST_ON_TUNED_BACKENDS(Molecules);

}  // namespace
}  // namespace lockstep::testing
