// Bond order, the structure factor, and the interaction of two groups.

#include <cmath>
#include <numbers>

#include "measure_cases.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

using Structure = InScratchFolder;

TEST_F(WithLmp, SteinhardtOrder) {
  const auto order = [](const std::string& system, const std::string& compute, int columns) {
    return with_columns(system + weighted_sums(compute, columns), "c_r[*]");
  };
  expect_same_runs(
      {order(kMixture, "all orientorder/atom", 5), order(kLeaningMixture, "all orientorder/atom", 5),
       order(kMixture, "part orientorder/atom degrees 3 2 3 6 nnn NULL cutoff 1.5 wl yes wl/hat yes", 9),
       order(kChains, "all orientorder/atom degrees 1 3 components 3 nnn 8 cutoff 1.4", 15),
       with_columns(kMixture + "compute q all orientorder/atom degrees 1 6 components 6 cutoff 1.5 nnn NULL\n"
                               "compute n all coord/atom orientorder q 0.8\ncompute r all reduce sum c_n",
                    "c_r")});
}

TEST_F(Structure, HexaticOrder) {
  const std::string script = with_columns(kSheet + R"(
compute a all hexorder/atom
compute c all hexorder/atom degree 3 nnn 6 cutoff 1.3
variable w atom id*(c_a[1]+2*c_a[2])
compute r all reduce sum c_a[*] c_c[*] v_w)",
                                          "c_r[*]");
  // From LAMMPS 2025, since Debian's has no such compute.
  expect_near(numeric_rows(screen_of(script + "thermo_modify norm no\nrun 20")),
              {{0, 84.70764500881, -0.1078099838186, 0.01822003696422, -0.399232553631, 3815.720980546},
               {20, 75.30808700328, 0.2093997663944, -0.02712790812367, 0.01740905083924, 3410.895300578}},
              1e-9);
  // Six bonds at 0 degrees, and then six at 30.
  const std::string crystal = replaced(kSheet, "random 0.05 0.05", "random 0 0") + R"(
compute one all hexorder/atom nnn NULL cutoff 1.5
compute two all hexorder/atom nnn NULL cutoff 2.2
compute r all reduce ave c_one[*] c_two[*])";
  expect_near(numeric_rows(screen_of(with_columns(crystal, "c_r[*]") + "run 0")), {{0, 1, 0, 0, 0}}, 1e-12);
}

TEST_F(Structure, ACrystalScattersAtItsBraggPeaksAlone) {
  // The first peak of 27 cubic cells of side 1 is at 2 pi, in 3 of the 15 vectors with 9 as their squared indices.
  screen_of(R"(
lattice sc 1
region cell block 0 3 0 3 0 3
create_box 1 cell
create_atoms 1 box
mass 1 1
compute s all structure/factor 32 6.4 vectors all
)" + array_to_file("c_s", 1) +
            "run 0");
  const Table rows = last_array(32);
  expect_near({rows.back()}, {{6.3, 2 * std::numbers::pi, 15, 27.0 * 3 / 15}}, 1e-12);
  for (std::size_t bin = 0; bin + 1 < rows.size(); ++bin) EXPECT_LT(rows[bin][3], 1e-25);
}

/// The columns for the type pairs `* *`, `1 2` and `2 2`, by their definition, from rows of type, x, y and z.
Table structure_factor_of(const Table& atoms, const Table& edges, int bins, double longest) {
  Table rows(bins, std::vector<double>(6));
  double counts[3] = {};
  for (const std::vector<double>& atom : atoms) ++counts[static_cast<int>(atom[0])];
  constexpr int kReach = 6;
  constexpr int kSide = 2 * kReach + 1;
  for (int number = kSide * kSide * kSide / 2 + 1; number < kSide * kSide * kSide; ++number) {
    const int index[] = {number % kSide - kReach, number / kSide % kSide - kReach, number / kSide / kSide - kReach};
    double q[3] = {};
    for (int axis = 0; axis < 3; ++axis)
      q[axis] =
          (2 * std::numbers::pi * index[axis] - q[0] * edges[axis][0] - q[1] * edges[axis][1]) / edges[axis][axis];
    const double size = std::hypot(q[0], q[1], q[2]);
    if (size >= longest) continue;
    double cosines[3] = {};
    double sines[3] = {};
    for (const std::vector<double>& atom : atoms) {
      const double phase = q[0] * atom[1] + q[1] * atom[2] + q[2] * atom[3];
      cosines[static_cast<int>(atom[0])] += std::cos(phase);
      sines[static_cast<int>(atom[0])] += std::sin(phase);
    }
    std::vector<double>& row = rows[static_cast<int>(size / longest * bins)];
    row[1] += size;
    ++row[2];
    row[3] += std::pow(std::hypot(cosines[1] + cosines[2], sines[1] + sines[2]), 2) / (counts[1] + counts[2]);
    row[4] += (cosines[1] * cosines[2] + sines[1] * sines[2]) / std::sqrt(counts[1] * counts[2]);
    row[5] += (cosines[2] * cosines[2] + sines[2] * sines[2]) / counts[2];
  }
  for (int bin = 0; bin < bins; ++bin) {
    rows[bin][0] = (bin + 0.5) * longest / bins;
    for (const int column : {1, 3, 4, 5}) rows[bin][column] /= rows[bin][2];
  }
  return rows;
}

void expect_structure_factor_by_definition(const std::string& system, const std::string& runs = "run 10") {
  SCOPED_TRACE(system + runs);
  screen_of(system + "compute s part structure/factor 3 4 * * 1 2 2 2 vectors all\n" + array_to_file("c_s", 10) + runs +
            R"(
print '$(lx:%.17g) 0 0' file edges.txt
print '$(xy:%.17g) $(ly:%.17g) 0' append edges.txt
print '$(xz:%.17g) $(yz:%.17g) $(lz:%.17g)' append edges.txt
write_dump part custom atoms.txt type x y z modify format float %.17g header no)");
  const Table expected =
      structure_factor_of(numeric_rows(read_file("atoms.txt")), numeric_rows(read_file("edges.txt")), 3, 4);
  expect_near(last_array(3), expected, 1e-11);
}

TEST_F(Structure, PartialStructureFactorsFollowTheirDefinition) {
  expect_structure_factor_by_definition(kMixture);
  expect_structure_factor_by_definition(kLeaningMixture + "fix shear all deform 1 xy vel 2 z erate 1 units box\n");
  expect_structure_factor_by_definition(kLeaningMixture, "run 5\nchange_box all x scale 1.1 xy delta 0.1 remap\nrun 5");
}

TEST_F(Structure, AFullBinKeepsAsManyVectorsAsAsked) {
  screen_of(kMixture + "compute s all structure/factor 2 3 vectors 20\n" + array_to_file("c_s", 1) + "run 0");
  const Table rows = last_array(2);
  EXPECT_EQ(rows[0][2], 9);  // (100) and (110)
  EXPECT_EQ(rows[1][2], 20);
}

TEST_P(SameBits, StructureFactorAndBondOrder) {
  expect_bits_of_reference(with_columns(kMixture + weighted_sums("all orientorder/atom wl/hat yes", 10) +
                                            "compute s part structure/factor 3 9 * * 1 2 vectors 30",
                                        "c_r[*] c_s[1][4] c_s[2][4] c_s[3][4] c_s[3][5]") +
                           "run 2\n");
}

TEST_F(Structure, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"compute q all orientorder/atom components 5", "one of the degrees"},
      {"compute q all orientorder/atom degrees 1 50 wl yes", "up to degree"},
      {"pair_style none\ncompute q all hexorder/atom\nrun 0", "cutoff"},
      {"compute q all orientorder/atom\ncompute n all coord/atom orientorder q 0.5", "components"},
      {"compute s all structure/factor 10 1e6\nrun 0", "too many wave vectors"},
      {"compute s all structure/factor 10 5 1 3", "atom type"},
      {"change_box all boundary f f f\ncompute s all structure/factor 10 5\nrun 0", "periodic"}};
  for (const auto& [commands, cause] : cases) EXPECT_TRUE(contains(error_of(kMixture + commands), cause)) << commands;
}

}  // namespace
}  // namespace lockstep::test
