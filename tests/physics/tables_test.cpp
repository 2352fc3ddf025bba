// A problem's tables, and those of changed coefficients, which take their place during a run.

#include <gtest/gtest.h>

#include "lockstep/backend/problem.hpp"
#include "lockstep/numerics/error.hpp"
#include "test_systems.hpp"

namespace lockstep::test {
namespace {

System expanded_chains() {
  System system = make_system({});
  tie_rows(system, {});
  PairField& pair = system.force_field.pair;
  pair.style = "lj/expand";
  pair.tail = true;
  for (const int type : {1, 2}) pair.coefficients[{type, type}] = {{1.5, 0.9, 0.2}, 2};
  system.force_field.bond = {"harmonic", {{1, {30, 1}}, {2, {20, 1.1}}}};
  system.force_field.exclusions.types = {{2, 1}};
  return system;
}

TEST(ChangedTables, KeepTheUnitsAndExclusionsOfTheProblem) {
  const System system = expanded_chains();
  const Problem problem(system, Precision::mixed);
  ForceField field = system.force_field;
  for (auto& [types, pair] : field.pair.coefficients) pair.values[0] *= 64;
  field.bond.coefficients[2][0] *= 64;

  const FieldValues pairs = problem.tabulate_pairs(system, field.pair);
  const std::size_t last_row = pairs.fields.size() - pairs.stride;
  EXPECT_EQ(pairs.fields.at(last_row), 64 * problem.pairs.fields.at(last_row));
  EXPECT_EQ(pairs.fields[0], problem.pairs.fields[0]);
  EXPECT_EQ(pairs.fields[1], 0);
  EXPECT_EQ(problem.tabulate_bonds(system, field.bond).fields.at(1), 64 * problem.bonds.fields.at(1));
  EXPECT_LT(problem.tail_energy, 0);
  EXPECT_EQ(Problem::tails(system, field.pair).energy, 64 * problem.tail_energy);
}

TEST(ChangedTables, MustNotReachBeyondTheLists) {
  const System system = expanded_chains();
  PairField field = system.force_field.pair;
  field.coefficients[{1, 1}].values[2] = 0.3;
  EXPECT_THROW(Problem(system, Precision::mixed).tabulate_pairs(system, field), Error);
}

TEST(ChangedTables, HaveRoomForASoftPotentialThatStartsAtZero) {
  System system = make_system({});
  system.force_field.pair.style = "soft";
  for (const int type : {1, 2}) system.force_field.pair.coefficients[{type, type}] = {{0}, 1.12};
  const KernelUnits units = Problem(system, Precision::mixed).units;
  EXPECT_EQ(units.length, 1);
  EXPECT_EQ(units.force, 0x1p-19);
}

TEST(SpecialPairs, FollowIdleBondsToo) {
  System system = expanded_chains();
  const Problem whole(system, Precision::mixed);
  system.idle_bonds.whole().assign(system.bonds.begin() + 7, system.bonds.end());
  system.bonds.resize(7);
  const Problem idle(system, Precision::mixed);
  EXPECT_EQ(idle.excluded.begin, whole.excluded.begin);
  EXPECT_EQ(idle.bonded.partner.size(), 14);
}

}  // namespace
}  // namespace lockstep::test
