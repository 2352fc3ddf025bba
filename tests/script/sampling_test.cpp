// The measurements that are taken where the atoms are: binned sums, extremes, pair histograms and atoms' shares.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>

#include "analysis_support.hpp"
#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/numerics/error.hpp"
#include "same_bits.hpp"

namespace lockstep::test {
namespace {

const std::string kOpen = "boundary s p m\n" + kMixture;

/// Sums that change with any element of a column of an array.
std::string checksums(const std::string& array, int first_column, int last_column) {
  std::string columns;
  std::string variables;
  for (int column = first_column; column <= last_column; ++column) {
    const std::string name = fmt::format("{}_{}", array, column);
    variables +=
        fmt::format("variable {0} equal sum({1}[{2}])\nvariable {0}s equal slope({1}[{2}])\n", name, array, column);
    columns += fmt::format("$(v_{0}:%.17g) $(v_{0}s:%.17g) ", name);
  }
  return variables + fmt::format("fix {}_sums all print 2 \"{}\"\n", array, columns);
}

std::string profile(const std::string& group, const std::string& chunks) {
  return fmt::format("compute c all chunk/atom {}\nfix a {} ave/chunk 1 2 2 c vx fy density/mass temp\n", chunks,
                     group) +
         checksums("f_a", 2, 5) + "run 4\n";
}

std::string distribution(const std::string& group, const std::string& arguments, int pairings = 1) {
  return fmt::format("compute d {} rdf {}\n", group, arguments) + checksums("c_d", 2, 1 + 2 * pairings) + "run 4\n";
}

/// The weights tell the atoms apart.
std::string shares(const std::string& kinds = "") {
  return with_columns(fmt::format(R"(
compute u all pe/atom {0}
compute s all stress/atom NULL {0}
variable w atom id*(c_u+c_s[1]+2*c_s[2]+3*c_s[3]+4*c_s[4]+5*c_s[5]+6*c_s[6])
compute r all reduce sum c_u c_s[*] v_w)",
                                  kinds),
                      "c_r[*]") +
         "run 2\n";
}

TEST_P(SameBits, BinnedSums) {
  expect_bits_of_reference(kMixture + profile("all", "bin/1d y lower 1"));
  expect_bits_of_reference(kMixture + profile("heavy", "bin/2d x lower 0.1 z center 1 region slab ids once"));
  expect_bits_of_reference(kOpen + profile("part", "bin/1d x lower 0.2 units reduced"));
  expect_bits_of_reference(kSheet + profile("all", "bin/1d x 3 1 bound x 2 20"));
  expect_bits_of_reference(kChains + profile("part", "molecule"));
}

TEST_P(SameBits, BinnedSumsOfManyBinsAndTerms) {
  expect_bits_of_reference(kMixture +
                           "compute c all chunk/atom bin/1d x lower 0.0002\n"
                           "fix a all ave/chunk 2 1 2 c vx vy vz fx fy fz mass density/number temp\n" +
                           checksums("f_a", 9, 11) + "run 2");
}

TEST_P(SameBits, ExtremesAndHistograms) {
  expect_bits_of_reference(with_columns(kMixture + R"(
group nobody empty
variable tied atom type
variable name atom id
compute l part reduce min x fy v_tied v_name replace 4 3
compute m all reduce/region slab max vz v_tied v_name replace 3 2
compute n nobody reduce max x
fix h heavy ave/histo/weight 1 2 2 -1 1 5 vx fx mode vector beyond extra
thermo 2)",
                                        "c_l[*] c_m[*] c_n f_h[*]") +
                           checksums("f_h", 2, 2) + "run 4");
}

TEST_P(SameBits, ValuesThatAreNotFiniteAreRefused) {
  const std::string start = kMixture + "variable big atom 1e300*(id==77)*1e300\ncompute c all chunk/atom type\n";
  for (const char* const fix : {"ave/chunk 1 1 1 c v_big", "ave/histo 1 1 1 0 1 2 v_big mode vector"}) {
    const std::string script = fmt::format("{}fix a all {}\nrun 1", start, fix);
    EXPECT_THROW(screen_of(script, GetParam().options), Error) << fix;
  }
}

TEST_P(SameBits, PairHistograms) {
  expect_bits_of_reference(kMixture + distribution("all", "30"));
  expect_bits_of_reference(kMixture + distribution("part", "2000 1 2 2 2 * 1 cutoff 1.9", 3));
  expect_bits_of_reference(kMixture + distribution("heavy", "20 cutoff 8"));
  expect_bits_of_reference(kOpen + distribution("all", "20 1 * cutoff 4"));
  expect_bits_of_reference(kSheet + distribution("all", "25"));
  expect_bits_of_reference(kMixture + "group nobody empty\n" + distribution("nobody", "4"));
}

TEST_P(SameBits, PairHistogramsWithoutThePairsThatAreSwitchedOff) {
  const std::string start = kChains + "special_bonds lj/coul 0 1 0\n";
  expect_bits_of_reference(start + distribution("part", "20 cutoff 7"));
  expect_bits_of_reference(start + "special_bonds lj/coul 0 0.5 1\n" + distribution("all", "20"));
  expect_bits_of_reference(start + "special_bonds coul 0 1 0\n" + distribution("all", "20"));
  expect_bits_of_reference(replaced(start, "atom_style bond", "atom_style full") +
                           "pair_style lj/cut/coul/cut 2.5\npair_coeff * * 1 1\nspecial_bonds lj 1 1 1\n" +
                           distribution("all", "20"));
  expect_bits_of_reference(start +
                           "neigh_modify exclude type 2 2 exclude molecule/intra part exclude group heavy part\n" +
                           distribution("all", "20"));
}

TEST_P(SameBits, AtomsShares) {
  const std::string angles = replaced(replaced(kChains, "atom_style bond", "atom_style angle"), "bond/types 1",
                                      "bond/types 1 angle/types 1 extra/angle/per/atom 4") +
                             R"(
special_bonds lj/coul 0 0.5 1
angle_style harmonic
angle_coeff 1 3 110
create_bonds single/angle 1 1 2 3
create_bonds single/angle 1 2 3 4
neigh_modify exclude group heavy part
)";
  expect_bits_of_reference(kOpen + shares());
  expect_bits_of_reference(kSheet + shares());
  expect_bits_of_reference(angles + shares());
  expect_bits_of_reference(angles + shares("angle"));
  expect_bits_of_reference(kMixture + "pair_coeff 1 1 1 1 4\n" + shares("pair"));
  expect_bits_of_reference(kMixture + "unfix move\nset atom 1 x 1 y 1 z 1\nset atom 2 x 1.001 y 1 z 1\n" + shares());
}

using Sampling = InScratchFolder;

TEST_F(Sampling, SharesOfOverlappingAtomsAddUpToTheEnergy) {
  const Table rows = numeric_rows(
      screen_of(with_columns(kLiquid + "set atom 1 x 1 y 1 z 1\nset atom 2 x 1.0001 y 1 z 1\ncompute u all pe/atom\n"
                                       "compute r all reduce sum c_u",
                             "c_r pe") +
                "run 0"));
  EXPECT_GT(rows[0][2], 1e40);
  EXPECT_NEAR(rows[0][1] / rows[0][2], 1, 1e-14);
}

TEST_F(Sampling, LeavesNoColumnInARestartFile) {
  const std::string start = kMixture + "compute c all chunk/atom bin/1d y lower 1\n";
  screen_of(start + "run 2\nwrite_restart plain");
  screen_of(start + "fix a all ave/chunk 1 1 1 c vx\nrun 2\nunfix a\nwrite_restart sampled");
  EXPECT_EQ(std::filesystem::file_size("sampled"), std::filesystem::file_size("plain"));
}

TEST(HostSampler, SumsAreTheSameWithAnyTeam) {
  std::mt19937 random(5);
  std::vector<double> bins(3000);
  std::vector<double> values(bins.size());
  for (double& bin : bins) bin = static_cast<double>(random() % 12) - 1;
  for (double& value : values) value = std::ldexp(static_cast<double>(random()) - 2e9, static_cast<int>(random() % 80));
  const BinnedColumns columns{bins.size(), 8, bins.data(), {values.data(), bins.data()}};
  const BinSums expected = HostSampler().sum_by_bin(columns);
  EXPECT_EQ(expected[1][4], 5 * std::ranges::count(bins, 5));
  for (const int threads : {1, 3}) {
    cpu::Team team(threads);
    EXPECT_EQ(HostSampler(&team).sum_by_bin(columns), expected);
  }
}

}  // namespace
}  // namespace lockstep::test
