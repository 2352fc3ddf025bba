// Checks that hold for every potential, driven by potential_table.hpp.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <functional>
#include <ostream>
#include <string>
#include <utility>

#include "lmp.hpp"
#include "lockstep/engine/atom_terms.hpp"
#include "lockstep/physics/pull.hpp"
#include "lockstep/physics/style_info.hpp"
#include "potential_table.hpp"
#include "test_systems.hpp"

namespace lockstep::test {

void PrintTo(const PotentialRow& row, std::ostream* out) { *out << row.style; }

namespace {

System system_for(const PotentialRow& row, int dimension) {
  const Crystal crystal{.dimension = dimension, .sites = {5, 6, 7}, .spacing = row.distance};
  System system = make_system(crystal);
  ForceField& field = system.force_field;
  if (row.kind == Kind::pair) {
    field.pair.style = row.style;
    field.pair.cutoff = row.cutoff;
    field.pair.coefficients[{1, 1}] = {row.first, row.cutoff};
    field.pair.coefficients[{2, 2}] = {row.second, 0.9 * row.cutoff};
    field.pair.settings = row.settings;
    if (!row.unlike.empty()) field.pair.coefficients[{1, 2}] = {row.unlike, 0.95 * row.cutoff};
  } else if (row.kind == Kind::angle) {
    add_angles(system, crystal);
    field.angle = {row.style, {{1, row.first}, {2, row.second}}};
  } else {
    tie_rows(system, crystal);
    field.bond = {row.style, {{1, row.first}, {2, row.second}}};
  }
  return system;
}

struct Evaluation {
  Atoms atoms;
  Observables totals;

  /// What errors in forces are measured against.
  double largest_force() const { return largest_difference(atoms, Atoms(atoms.size()), &Atom::force); }

  /// Likewise for the energy and the virial, whose terms may cancel.
  double energy_scale() const { return largest_force() * static_cast<double>(atoms.size()); }
};

Evaluation evaluate(const System& system, Precision precision = Precision::float64) {
  Simulation simulation = simulation_of(system, precision);
  simulation.run(0);
  return {simulation.system().atoms, simulation.observe()};
}

/// The central difference of the energy under a small change. Rounding leaves it about eight digits.
double energy_derivative(const System& system, const std::function<void(System&, double)>& change) {
  constexpr double kStep = 0x1p-20;
  const auto energy_at = [&](double amount) {
    System changed = system;
    change(changed, amount);
    return evaluate(changed).totals.potential_energy();
  };
  return (energy_at(kStep) - energy_at(-kStep)) / (2 * kStep);
}

void stretch(System& system, int axis, double strain) {
  system.box.lo[axis] *= 1 + strain;
  system.box.hi[axis] *= 1 + strain;
  for (Atom& atom : system.atoms) atom.position[axis] *= 1 + strain;
}

void expect_as_lmp(const System& system) {
  const Evaluation ours = evaluate(system);
  const LmpResult theirs = run_lmp(system, "", "evdwl ebond press pxx pyy pzz pxy pxz pyz eangle", 0);
  const std::vector<double>& thermo = theirs.thermo.at(0);
  EXPECT_LE(largest_difference(ours.atoms, theirs.atoms, &Atom::force), 1e-12 * ours.largest_force());
  EXPECT_NEAR(ours.totals.pair_energy, thermo[0], 1e-13 * ours.energy_scale());
  EXPECT_NEAR(ours.totals.bond_energy, thermo[1], 1e-13 * ours.energy_scale());
  EXPECT_NEAR(ours.totals.angle_energy, thermo[9], 1e-13 * ours.energy_scale());
  const double pressure_tolerance = 1e-13 * (1 + ours.largest_force());
  EXPECT_NEAR(ours.totals.pressure, thermo[2], pressure_tolerance);
  for (std::size_t part = 0; part < ours.totals.pressure_tensor.size(); ++part) {
    EXPECT_NEAR(ours.totals.pressure_tensor[part], thermo[3 + part], pressure_tolerance) << "component " << part;
  }
}

TEST(PotentialTable, HasARowForEveryRegisteredStyle) {
  const auto table = potential_table();
  for (const auto& [kind, styles] : {std::pair{Kind::pair, pair_styles()}, std::pair{Kind::bond, bond_styles()},
                                     std::pair{Kind::angle, angle_styles()}}) {
    ASSERT_FALSE(styles.empty());
    for (const StyleInfo& style : styles) {
      // These have cases in tests/script/pairs.
      if (kind == Kind::pair && (style.form != PairForm::simple || style.name == "lj/cubic" || style.name == "colloid"))
        continue;
      const auto is_its_row = [&, kind = kind](const PotentialRow& row) {
        return row.kind == kind && row.style == style.name;
      };
      EXPECT_TRUE(std::ranges::any_of(table, is_its_row))
          << "add a row for " << style.name << " to potential_table.hpp";
    }
  }
}

class Potential : public testing::TestWithParam<PotentialRow> {};

TEST_P(Potential, HasForcesUnlessItHasNoCoefficients) {
  EXPECT_EQ(evaluate(system_for(GetParam(), 3)).largest_force() > 0, !GetParam().first.empty());
}

TEST_P(Potential, ForceIsMinusTheGradientOfTheEnergy) {
  for (const int dimension : {2, 3}) {
    const System system = system_for(GetParam(), dimension);
    const Evaluation here = evaluate(system);
    for (std::size_t atom = 0; atom < system.atoms.size(); atom += 7) {
      for (int axis = 0; axis < dimension; ++axis) {
        const double slope =
            energy_derivative(system, [&](System& moved, double shift) { moved.atoms[atom].position[axis] += shift; });
        EXPECT_NEAR(here.atoms[atom].force[axis], -slope, 1e-7 * here.largest_force())
            << "atom " << atom << ", axis " << axis << " of " << dimension;
      }
    }
  }
}

TEST_P(Potential, VirialIsMinusTheDerivativeOfTheEnergyUnderStrain) {
  for (const int dimension : {2, 3}) {
    const System system = system_for(GetParam(), dimension);
    const Evaluation here = evaluate(system);
    const double tolerance = 1e-9 * here.energy_scale();
    double trace = 0;
    for (int axis = 0; axis < dimension; ++axis) {
      const double slope = energy_derivative(system, [&](System& box, double strain) { stretch(box, axis, strain); });
      EXPECT_NEAR(here.totals.virial[axis], -slope, tolerance) << "axis " << axis << " of " << dimension;
      trace -= slope;
    }
    // P V = (2 K - dimension V dU/dV) / dimension
    const double kinetic = 2 * here.totals.kinetic_energy;
    EXPECT_NEAR(here.totals.pressure * system.box.volume() * dimension, kinetic + trace, tolerance + 1e-14 * kinetic);
  }
}

TEST_P(Potential, MatchesLmp) {
  LOCKSTEP_SKIP_WITHOUT_LMP();
  System solid = system_for(GetParam(), 3);
  solid.force_field.pair.tail = GetParam().kind == Kind::pair;
  expect_as_lmp(solid);

  System sheet = system_for(GetParam(), 2);
  sheet.force_field.pair.shift = true;
  sheet.force_field.pair.mixing = Mixing::arithmetic;
  expect_as_lmp(sheet);
}

TEST_P(Potential, MixedPrecisionIsCloseToDouble) {
  const System system = system_for(GetParam(), 3);
  const Evaluation exact = evaluate(system);
  const Evaluation mixed = evaluate(system, Precision::mixed);
  // A twelfth power multiplies float32's 6e-8 by about twenty, and an atom sums several such terms.
  EXPECT_LE(largest_difference(mixed.atoms, exact.atoms, &Atom::force), 1e-5 * exact.largest_force());
  EXPECT_NEAR(mixed.totals.potential_energy(), exact.totals.potential_energy(), 1e-6 * exact.energy_scale());
}

void expect_symmetric_angles(const System& system) {
  System reversed = system;
  for (Angle& angle : reversed.angles) std::swap(angle.first, angle.last);
  for (const Precision precision : {Precision::mixed, Precision::float64}) {
    const Evaluation straight = evaluate(system, precision);
    const Evaluation swapped = evaluate(reversed, precision);
    EXPECT_EQ(largest_difference(straight.atoms, swapped.atoms, &Atom::force), 0);
    EXPECT_EQ(swapped.totals, straight.totals);
  }
}

TEST_P(Potential, SwappingTheAtomsGivesExactlyTheOppositeForce) {
  if (GetParam().kind == Kind::angle) return expect_symmetric_angles(system_for(GetParam(), 3));
  const System crystal = system_for(GetParam(), 3);
  for (const Precision precision : {Precision::mixed, Precision::float64}) {
    // Neighbours along x, of every pair of types, and through the face of the box.
    for (std::size_t index = 0; index < 30; ++index) {
      System dimer = crystal;
      dimer.atoms = {crystal.atoms[index], crystal.atoms[index % 5 == 4 ? index - 4 : index + 1]};
      dimer.atoms[0].id = 1;
      dimer.atoms[1].id = 2;
      if (!dimer.bonds.empty()) dimer.bonds = {{.type = crystal.bonds[index].type, .first = 1, .second = 2}};
      const Evaluation straight = evaluate(dimer, precision);
      std::swap(dimer.atoms[0], dimer.atoms[1]);
      std::swap(dimer.atoms[0].id, dimer.atoms[1].id);
      const Evaluation swapped = evaluate(dimer, precision);
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(straight.atoms[1].force[axis], -straight.atoms[0].force[axis]) << "pair " << index;
        EXPECT_EQ(swapped.atoms[0].force[axis], -straight.atoms[0].force[axis]) << "pair " << index;
      }
      EXPECT_EQ(swapped.totals, straight.totals) << "pair " << index;
    }
  }
}

TEST_P(Potential, ForcesSumToExactlyZeroInMixedPrecision) {
  // They are whole numbers of quanta, so these sums do not round.
  Vec3<double> total{};
  for (const Atom& atom : evaluate(system_for(GetParam(), 3), Precision::mixed).atoms) {
    for (int axis = 0; axis < 3; ++axis) total[axis] += atom.force[axis];
  }
  EXPECT_EQ(total, Vec3<double>{});
}

TEST_P(Potential, GivesTheSameForcesInAnyUnits) {
  // Powers of two scale exactly, so a coefficient with the wrong dimension shows as a changed bit.
  constexpr int kLength = -31;
  constexpr int kEnergy = -69;
  const auto scale = [](std::vector<double>& values, std::span<const Coefficient> kinds) {
    for (std::size_t k = 0; k < kinds.size() && k < values.size(); ++k)
      values[k] = std::ldexp(values[k], kinds[k].energy_power * kEnergy + kinds[k].length_power * kLength);
  };
  System system = system_for(GetParam(), 3);
  system.units.name = "si";
  System small = system;
  small.units.boltzmann = std::ldexp(1, kEnergy);
  for (int axis = 0; axis < 3; ++axis) stretch(small, axis, std::ldexp(1, kLength) - 1);
  ForceField& field = small.force_field;
  for (auto& [types, pair] : field.pair.coefficients) {
    scale(pair.values, find_style(pair_styles(), field.pair.style)->coefficients);
    pair.cutoff = std::ldexp(pair.cutoff, kLength);
  }
  if (!field.pair.style.empty()) scale(field.pair.settings, find_style(pair_styles(), field.pair.style)->settings);
  for (auto& [type, values] : field.bond.coefficients)
    scale(values, find_style(bond_styles(), field.bond.style)->coefficients);
  for (auto& [type, values] : field.angle.coefficients)
    scale(values, find_style(angle_styles(), field.angle.style)->coefficients);

  Atoms atoms = evaluate(small, Precision::mixed).atoms;
  for (Atom& atom : atoms) atom.force = scaled(std::ldexp(1, kLength - kEnergy), atom.force);
  EXPECT_EQ(largest_difference(atoms, evaluate(system, Precision::mixed).atoms, &Atom::force), 0);
}

TEST_P(Potential, AtomsSharesAddUpToTheTotals) {
  Simulation simulation = simulation_of(system_for(GetParam(), 3), Precision::float64);
  simulation.run(0);
  AtomTerms sum;
  for (const AtomTerms& share : atom_terms(simulation, {})) {
    sum.energy += share.energy;
    for (int part = 0; part < 6; ++part) sum.virial[part] += share.virial[part];
  }
  const Evaluation whole{simulation.system().atoms, simulation.observe()};
  EXPECT_NEAR(sum.energy, whole.totals.potential_energy(), 1e-13 * whole.energy_scale());
  for (int part = 0; part < 6; ++part)
    EXPECT_NEAR(sum.virial[part], whole.totals.virial[part], 1e-13 * whole.energy_scale());
}

std::string row_name(const testing::TestParamInfo<PotentialRow>& info) {
  std::string name =
      std::array{"pair_", "bond_", "angle_"}.at(static_cast<std::size_t>(info.param.kind)) + info.param.style;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Every, Potential, testing::ValuesIn(potential_table()), row_name);

}  // namespace
}  // namespace lockstep::test
